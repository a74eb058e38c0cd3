"""What a user may choose about sections, and the list of sections that follows from it."""

import re
from dataclasses import dataclass, field
from typing import Self

import polars as pl

from khabar.analysis.guide import example_ids, guide_seeds, read_guide
from khabar.corpus.shelf import Shelf
from khabar.embed.base import MULTILINGUAL_LANGUAGES, TABLE_LANGUAGES
from khabar.errors import InputError
from khabar.keywords import Guide
from khabar.section_model.iptc import CODES, LANGUAGES, OTHER, section_data


@dataclass(frozen=True)
class SectionOptions:
    """The sections to choose from, and the languages to read.

    Attributes:
        own: The user's sections, each with its words and example texts. Without any, IPTC's are used.
        languages: The languages whose words the multilingual encoder is asked for.
    """

    own: dict[str, list[str]] = field(default_factory=dict)
    languages: list[str] = field(default_factory=list)

    def updated(
        self,
        articles: pl.DataFrame,
        shelf: Shelf | None = None,
        sections: Guide | None = None,
        section_languages: str | None = None,
    ) -> Self:
        """Take up whichever options are given. A seed that is the id of one of the `articles` becomes its text."""
        own = self.own if sections is None else _own_sections(sections, articles, shelf)
        languages = self.languages if section_languages is None else _encoded_languages(section_languages)
        return type(self)(own, languages)

    @property
    def keys(self) -> list[str]:
        """The sections that have seeds, as the column `section` spells them."""
        return list(self.own or CODES)

    @property
    def catalogue(self) -> pl.DataFrame:
        """A row for each section, and last for `other`, with its `iptc_code`, `name_en` and `name_ur`."""
        rows = []
        for key in dict.fromkeys([*self.keys, OTHER]):
            is_own = key in self.own
            names = [key if is_own else section_data(language)[key]["name"] for language in LANGUAGES]
            rows.append([key, None if is_own else CODES.get(key), *names])
        columns = ["section", "iptc_code", *(f"name_{language}" for language in LANGUAGES)]
        return pl.DataFrame(rows, dict.fromkeys(columns, pl.String), orient="row")


def _own_sections(sections: Guide, articles: pl.DataFrame, shelf: Shelf | None) -> dict[str, list[str]]:
    guide = read_guide(sections, "section", "--sections")
    examples = articles.with_row_index("row").filter(pl.col("id").is_in(example_ids(guide)))
    seeds = guide_seeds(guide, shelf.with_texts(examples) if shelf else examples)
    texts = seeds.select("name", (pl.col("title") + "\n" + pl.col("text")).str.strip_chars().alias("seed"))
    return dict(texts.group_by("name", maintain_order=True).agg("seed").rows())


def _encoded_languages(given: str) -> list[str]:
    codes = re.findall(r"[^\s,،]+", given.lower())
    if codes == ["all"]:
        codes = MULTILINGUAL_LANGUAGES
    if unknown := [code for code in codes if code not in MULTILINGUAL_LANGUAGES]:
        known = ", ".join(sorted(MULTILINGUAL_LANGUAGES))
        raise InputError(f"The encoder does not know {unknown[0]!r}: give --section-languages all, or some of {known}.")
    return sorted(set(codes) - set(TABLE_LANGUAGES))
