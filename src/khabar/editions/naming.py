"""Topics' names and keywords as a report shows them: a term once, and none that only left-out articles use."""

from collections.abc import Callable
from dataclasses import replace

import polars as pl
import regex

from khabar.analysis.search import Aliases, keys, searchable_articles
from khabar.editions.edition import Edition
from khabar.topic_model.keywords import NAME_PARTS

SIDES = " · "  # parts a name's languages
_COMMA = regex.compile(r"[,،] ")
_ARABIC = regex.compile(r"\p{Arabic}")

Rewording = Callable[[int, list[str]], list[str]]  # a topic and some of its terms, to the terms to show


def with_aliases(edition: Edition, aliases: Aliases) -> Edition:
    """Each term is shown once, by its first spelling in the same script, and without the scraps of its spellings."""
    if not aliases.groups:
        return edition
    key_of = _keys_of_terms(edition)

    def reword(_: int, terms: list[str]) -> list[str]:
        groups = {term: aliases.group_of.get(key_of[term]) for term in terms}
        spelt = "".join(key for group in set(groups.values()) if group is not None for key in aliases.keys[group])
        shown: dict[int | str, str] = {}
        for term, group in groups.items():
            if group is not None:
                spellings = aliases.groups[group]
                shown.setdefault(group, min(spellings, key=lambda other: _is_arabic(other) != _is_arabic(term)))
            elif key_of[term] not in spelt:
                shown[term] = term
        return list(shown.values())

    return _reworded(edition, reword)


def with_own_words(edition: Edition) -> Edition:
    """For a part of a digest, whose keywords were drawn from all of it."""
    key_of = _keys_of_terms(edition)
    wanted = [key for key in set(key_of.values()) if key.strip()]
    found = searchable_articles(edition.articles).str.extract_many(wanted, overlapping=True).list.unique()
    used = set(edition.articles.select("topic", key=found).explode("key").unique().rows())
    return _reworded(edition, lambda topic, terms: [term for term in terms if (topic, key_of[term]) in used])


def _is_arabic(text: str) -> bool:
    return bool(_ARABIC.search(text))


def _parts(name: str) -> list[str]:
    return [part for side in name.split(SIDES) for part in _COMMA.split(side)]


def _keys_of_terms(edition: Edition) -> dict[str, str]:
    terms = [part for name in edition.subtopic_catalogue["theme_name"] for part in _parts(name)]
    for catalogue in (edition.topic_catalogue, edition.subtopic_catalogue):
        for name, keywords, phrases in catalogue.select("name", "keywords", "phrases").rows():
            terms += [*_parts(name), *keywords, *phrases]
    return dict(zip(terms, keys(terms), strict=True))


def _reworded(edition: Edition, reword: Rewording) -> Edition:
    def renamed(name: str, topic: int, spare: list[str]) -> str:
        sides = [terms for side in name.split(SIDES) if (terms := reword(topic, _COMMA.split(side)))]
        spare = [term for term in spare if _is_arabic(term) == _is_arabic(spare[0])][:NAME_PARTS]
        listed = (("، " if _is_arabic("".join(terms)) else ", ").join(terms) for terms in sides or [spare])
        return SIDES.join(dict.fromkeys(listed))

    def revised(row: dict) -> dict:
        terms = reword(row["topic"], row["keywords"] + row["phrases"])
        row |= {"keywords": [t for t in terms if " " not in t], "phrases": [t for t in terms if " " in t]}
        if "theme_name" in row:
            row["theme_name"] = renamed(row["theme_name"], row["topic"], [])
            return row | {"name": renamed(row["name"], row["topic"], terms)}
        # A name that someone wrote is a label, not a list of the articles' words.
        is_found = set(row["name"].split(SIDES)) <= {wording["name"] for wording in row["wordings"]}
        name = renamed(row["name"], row["topic"], terms) if is_found else row["name"]
        return row | {
            "name": name or f"#{row['topic']}",
            "wordings": [{"name": side} for side in name.split(SIDES)] * is_found,
        }

    topics, subtopics = (
        pl.DataFrame([revised(row) for row in catalogue.rows(named=True)], catalogue.schema)
        for catalogue in (edition.topic_catalogue, edition.subtopic_catalogue)
    )
    return replace(edition, topic_catalogue=topics, subtopic_catalogue=subtopics)
