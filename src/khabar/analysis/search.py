"""Finding words in articles: whatever their spelling, and under any of their aliases."""

from dataclasses import dataclass
from functools import cache, cached_property
from itertools import groupby

import polars as pl
import regex

from khabar.text.normalise import fold
from khabar.text.tokeniser import UNSPACED

_BETWEEN_WORDS = r"[^\p{L}\p{M}\p{N}]+"
_PIECES = regex.compile(r'(-?)(?:["“”]([^"“”]+)["“”]|(\S+))')  # a minus, and a phrase or a word
# Pairs that fold to something else than their two letters do.
_PAIRS = ["ی\u0654", "i\u0307"]


def searchable(texts: pl.Series) -> pl.Series:
    """Fold the words and put a space on each side, so that plain search finds a phrase. A Han letter is a word."""
    spaced = (" " + fold(texts) + " ").str.replace_all(UNSPACED, " $0 ")
    return spaced.str.replace_all(_BETWEEN_WORDS, " ")


def searchable_articles(articles: pl.DataFrame) -> pl.Series:
    return searchable(articles["title"].fill_null("") + " " + articles["text"].fill_null(""))


def keys(texts: list[str]) -> list[str]:
    return searchable(pl.Series(texts, dtype=pl.String)).to_list()


@cache
def browser_rules() -> dict[str, object]:
    """Work out what a browser must add to NFKC and lower case to get `searchable`, by folding each letter."""
    letters = pl.Series([*map(chr, [*range(0x80, 0x2100), *range(0xFE00, 0x10000)]), *_PAIRS])
    padded = "0" + letters + "0"
    tried = pl.DataFrame({"letter": letters, "folded": fold(padded).str.slice(1).str.strip_suffix("0")})
    is_standard = padded.str.normalize("NFKC").str.to_lowercase() == padded
    changed = tried.filter(is_standard & (tried["letter"] != tried["folded"]))
    return {
        "letters": dict(changed.rows()),
        "unspaced": UNSPACED.replace(r"\p{", r"\p{sc="),
        "between": _BETWEEN_WORDS,
        "pieces": _PIECES.pattern,
    }


@dataclass(frozen=True)
class Query:
    """An article fits if it has one spelling of each `wanted` term, and none of the `unwanted` spellings."""

    wanted: list[list[str]]
    unwanted: list[str]

    def fits(self, texts: pl.Expr) -> pl.Expr:
        """Test texts that are `searchable`."""
        has_wanted = [texts.str.contains_any(spellings) for spellings in self.wanted]
        lacks_unwanted = [~texts.str.contains(spelling, literal=True) for spelling in self.unwanted]
        return pl.all_horizontal(*has_wanted, *lacks_unwanted)


@dataclass(frozen=True)
class Aliases:
    """Groups of spellings that are one term."""

    groups: tuple[tuple[str, ...], ...] = ()

    @classmethod
    def parse(cls, text: str) -> "Aliases":
        """Read a group from each line, with commas between its spellings. Lines that share a spelling are one group."""
        groups: list[dict[str, str]] = []
        without_comments = (line.partition("#")[0] for line in text.splitlines())
        for line in filter(None, without_comments):
            spellings = [part.strip() for part in regex.split(r"[,،，=\t]", line)]
            on_line = {key: spelling for key, spelling in zip(keys(spellings), spellings, strict=True) if key.strip()}
            overlapping = [group for group in groups if group.keys() & on_line.keys()]
            groups = [group for group in groups if group not in overlapping]
            groups.append({key: spelling for group in [*overlapping, on_line] for key, spelling in group.items()})
        return cls(tuple(tuple(group.values()) for group in groups if len(group) > 1))

    @cached_property
    def keys(self) -> list[list[str]]:
        return [keys(list(group)) for group in self.groups]

    @cached_property
    def group_of(self) -> dict[str, int]:
        return {key: number for number, group in enumerate(self.keys) for key in group}

    def used_in(self, articles: pl.DataFrame) -> "Aliases":
        """Keep the groups that these articles use. The rest may name other people, and a report gets forwarded."""
        if not self.groups:
            return self
        matches = searchable_articles(articles).str.extract_many(list(self.group_of), overlapping=True)
        used = {self.group_of[key] for key in matches.explode().drop_nulls().unique()}
        return Aliases(tuple(self.groups[number] for number in sorted(used)))

    def query(self, typed: str) -> Query:
        """Read a search. Quotes hold a phrase together, `*` leaves an end open, and a leading `-` excludes."""
        query = Query([], [])
        for minus, run in groupby(_PIECES.findall(typed), key=lambda piece: piece[0]):
            pieces = [phrase or word for _, phrase, word in run]
            ends = zip(keys(pieces), pieces, strict=True)
            words = [key.rstrip() if piece.endswith("*") else key for key, piece in ends if key.strip()]
            if minus:
                query.unwanted.extend(spelling for word in words for spelling in self._terms([word])[0])
            else:
                query.wanted.extend(self._terms(words))
        return query

    def _terms(self, words: list[str]) -> list[list[str]]:
        """List the spellings of each term. Words that make up an alias are one term."""
        terms = []
        while words:
            runs = ["".join(words[:length]).replace("  ", " ") for length in range(1, len(words) + 1)]
            length = max((length for length, run in enumerate(runs, 1) if run in self.group_of), default=0)
            terms.append(self.keys[self.group_of[runs[length - 1]]] if length else words[:1])
            words = words[max(length, 1) :]
        return terms
