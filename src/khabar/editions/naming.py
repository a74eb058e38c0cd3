"""Names and keywords as a report shows them: a term once, and none that only left-out articles use."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import polars as pl
import regex

from khabar.analysis.search import Aliases, keys, searchable, searchable_articles
from khabar.corpus.table import BATCH_ROWS
from khabar.editions.edition import Edition
from khabar.text.languages.naming import AFTER_LABEL, BETWEEN_LANGUAGES, other_news
from khabar.topic_model.keywords import Describer
from khabar.topic_model.renaming import names_in, told_apart

NAMED_FROM = 50  # articles of a group, which are enough to name it afresh
FIRST_READ = 200  # articles; each later look for terms reads twice as many
_ARABIC = regex.compile(r"\p{Arabic}")

Rewording = Callable[[int, list[str]], list[str]]  # a topic and some of its terms, to the terms to show


def with_aliases(edition: Edition, aliases: Aliases) -> Edition:
    """Show each term once, by its first spelling in the same script, and without the scraps of its spellings."""
    if not aliases.groups:
        return edition
    all_terms = _terms(edition)["term"].to_list()
    key_of = dict(zip(all_terms, keys(all_terms), strict=True))

    def reword(_: int, terms: list[str]) -> list[str]:
        groups = {term: aliases.group_of.get(key_of[term]) for term in terms}
        alias_keys = "".join(key for group in set(groups.values()) if group is not None for key in aliases.keys[group])
        shown: dict[int | str, str] = {}
        for term, group in groups.items():
            if group is not None:
                spellings = aliases.groups[group]
                shown.setdefault(group, min(spellings, key=lambda other: _is_arabic(other) != _is_arabic(term)))
            elif key_of[term] not in alias_keys:
                shown[term] = term
        return list(shown.values())

    return _with_fresh_names(_reworded(edition, reword))


def with_leftovers_named_in(edition: Edition, language: str) -> Edition:
    name = pl.when("is_leftovers").then(pl.lit(other_news(language))).otherwise("name")
    return replace(edition, topic_catalogue=edition.topic_catalogue.with_columns(name=name))


def without_unused_terms(edition: Edition) -> Edition:
    """Drop the terms that no article of a part of a digest uses, since they were drawn from all of it."""
    unused = set(_unused(edition, _terms(edition), edition.articles, "topic").rows())
    edition = _reworded(edition, lambda topic, terms: [term for term in terms if (topic, term) not in unused])
    return without_unused_affair_names(_with_fresh_names(edition), pl.lit(True))


def without_unused_affair_names(edition: Edition, is_witness: pl.Expr) -> Edition:
    """Drop the name of each affair that has some of these articles, unless they use every part of it."""
    articles = edition.articles.with_columns(pl.max("affair_name").over("affair"))
    witnesses = articles.filter(is_witness).drop_nulls(["affair", "affair_name"])
    names = witnesses.select("affair", "affair_name").unique()
    parts = names.select("affair", term=pl.col("affair_name").str.split(AFTER_LABEL)).explode("term")
    unused = _unused(edition, parts, witnesses, "affair")["affair"]
    name = pl.when(~pl.col("affair").is_in(unused.implode())).then("affair_name")
    return replace(edition, articles=articles.with_columns(name))


def _unused(edition: Edition, terms: pl.DataFrame, articles: pl.DataFrame, level: str) -> pl.DataFrame:
    """Keep each `term` that no article of its group has. `level` is the column of the groups, "topic" or "affair".

    Folding text is slow, and a few articles of each subtopic show most terms. So a group is read only until all show.
    """
    terms = terms.with_columns(key=searchable(terms["term"]))
    is_blank = pl.col("key").str.strip_chars() == ""
    missing = terms.filter(~is_blank)
    unread = articles.sort(pl.int_range(pl.len()).over(level, "subtopic")).select(level, "row", "title", "text")
    count = FIRST_READ
    while len(unread := unread.join(missing, on=level, how="semi", maintain_order="left")):
        read = edition.analysis.with_texts(unread.head(count))
        found = searchable_articles(read).str.extract_many(missing["key"].unique().to_list(), overlapping=True)
        missing = missing.join(
            read.select(level, key=found.list.unique()).explode("key"), on=[level, "key"], how="anti"
        )
        unread = unread.slice(count)
        count = min(2 * count, BATCH_ROWS)
    return pl.concat([missing, terms.filter(is_blank)]).select(level, "term")


def _is_arabic(text: str) -> bool:
    return bool(_ARABIC.search(text))


def _terms(edition: Edition) -> pl.DataFrame:
    """List each `term` in the names and keywords of each `topic` and of its subtopics."""
    rows: list[tuple[int, str]] = []
    for row in edition.topic_catalogue.rows(named=True) + edition.subtopic_catalogue.rows(named=True):
        names = names_in(row["name"]) + names_in(row.get("theme_name", ""))
        terms = [subject for name in names for subject in name.subjects] + row["keywords"] + row["phrases"]
        rows += [(row["topic"], term) for term in terms]
    return pl.DataFrame(rows, {"topic": pl.Int64, "term": pl.String}, orient="row").unique()


def _reworded(edition: Edition, reword: Rewording) -> Edition:
    topics = [_reworded_row(row, reword) for row in edition.topic_catalogue.rows(named=True)]
    subtopics = [_reworded_row(row, reword) for row in edition.subtopic_catalogue.rows(named=True)]
    edition = replace(edition, topic_catalogue=pl.DataFrame(topics, edition.topic_catalogue.schema))
    return replace(edition, subtopic_catalogue=pl.DataFrame(subtopics, edition.subtopic_catalogue.schema))


def _reworded_row(row: dict, reword: Rewording) -> dict:
    topic = row["topic"]
    terms = reword(topic, row["keywords"] + row["phrases"])
    row["keywords"] = [term for term in terms if " " not in term]
    row["phrases"] = [term for term in terms if " " in term]
    if "theme_name" in row:
        row["theme_name"] = _renamed(row["theme_name"], topic, reword)
        row["name"] = _renamed(row["name"], topic, reword)
    # A name that someone wrote is a label and stays. The model's is made of the articles' words.
    elif set(row["name"].split(BETWEEN_LANGUAGES)) <= set(row["model_names"]):
        row["name"] = _renamed(row["name"], topic, reword)
        row["model_names"] = row["name"].split(BETWEEN_LANGUAGES)
    return row


def _renamed(name: str, topic: int, reword: Rewording) -> str:
    """Reword a name in each of its languages. It comes out empty if nothing of it is left."""
    wordings = [str(replace(wording, subjects=reword(topic, wording.subjects))) for wording in names_in(name)]
    return BETWEEN_LANGUAGES.join(dict.fromkeys(filter(None, wordings)))


def _with_fresh_names(edition: Edition) -> Edition:
    """Name each topic and subtopic that has lost its name from the articles that are shown."""
    topics = _named_afresh(edition, edition.topic_catalogue, "topic")
    model_names = pl.when(edition.topic_catalogue["name"] == "").then(pl.col("name").str.split(BETWEEN_LANGUAGES))
    topics = topics.with_columns(model_names=model_names.otherwise("model_names"))
    subtopics = _named_afresh(edition, edition.subtopic_catalogue, "subtopic")
    return replace(edition, topic_catalogue=topics, subtopic_catalogue=subtopics)


def _named_afresh(edition: Edition, catalogue: pl.DataFrame, level: str) -> pl.DataFrame:
    nameless = catalogue.filter(name="").join(edition.articles, on=level, how="semi")
    if nameless.is_empty():
        return catalogue
    # The articles of the other groups show which words are nothing special.
    group = pl.when(pl.col(level).is_in(nameless[level].implode())).then(level).otherwise(-1)
    is_read = pl.col("story").is_not_null() & (pl.col("key").rank("ordinal").over(group) <= NAMED_FROM)
    documents = edition.documents(is_read)
    groups, labels = np.unique(documents.articles.select(group).to_series().to_numpy(), return_inverse=True)
    descriptions = Describer.of(documents, np.ones_like(labels)).describe(labels)
    taken = set(catalogue["name"])
    names = pl.DataFrame({level: groups, "name": [told_apart(one, taken).name for one in descriptions]})
    return catalogue.update(names.cast({level: catalogue[level].dtype}), on=level)
