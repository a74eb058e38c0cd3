"""Which column plays which role, judged by its name and by a sample of what it holds."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from khabar.corpus.fields.dates import LOOKS_LIKE_DATE
from khabar.corpus.fields.headlines import are_headlines
from khabar.corpus.fields.names import is_prose, meaning, words_of
from khabar.corpus.options import ROLES, ReadOptions
from khabar.corpus.table import as_text, text_in
from khabar.errors import InputError

SAMPLE_ROWS = 1000
_ANYTHING = ("prose", "words", "dates", "links", "numbers", "nothing")
_CLEARLY_LONGER = 1.5
_LABEL_CHARACTERS = 40
_HEADLINE_CHARACTERS = 200
# Two words, or a script that is written without spaces.
_PHRASE = r"\p{L}.*\s.*\p{L}|\p{L}\s+\p{L}|[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]{4}"


class NoTextColumn(InputError):
    """A table holds neither texts nor titles."""


@dataclass(frozen=True)
class _Profile:
    name: str
    kind: str | None
    rank: int
    holds: str  # one of _ANYTHING
    length: float
    varied: bool


def cell_texts(column: pl.Series) -> pl.Series:
    """A column as a role needs it. APIs give a text as a list of paragraphs, and an outlet as `{"name": ...}`."""
    if column.dtype == pl.List(pl.String):
        return column.list.join("\n")
    if column.dtype.is_nested() and is_prose(column.name):
        return pl.Series(column.name, [text_in(value) for value in column.to_list()], pl.String)
    if isinstance(column.dtype, pl.Struct):
        for field in ("name", "rendered", "text", "title", "value"):
            if field in column.struct.fields:
                return cell_texts(column.struct.field(field))
    return as_text(column)


def find_columns(frame: pl.DataFrame, name: str, options: ReadOptions) -> dict[str, str]:
    roles = {role: asked_for(column, role, frame.columns, name) for role, column in options.named_columns().items()}
    for role, column in options.remembered_columns.items():
        if column in frame.columns and column not in roles.values():
            roles.setdefault(role, column)
    sample = frame.head(SAMPLE_ROWS)
    profiles = [_profile(column) for column in sample]

    def free(kind: str | None, *holds: str) -> list[_Profile]:
        found = [p for p in profiles if p.kind == kind and p.name not in roles.values() and p.holds in holds]
        return sorted(found, key=lambda p: (p.holds == "nothing", p.rank))

    def fill(role: str, candidates: Sequence[_Profile]) -> None:
        if candidates and role not in roles:
            roles[role] = candidates[0].name

    fill("id", [p for p in free("id", *_ANYTHING) if p.holds != "nothing"])
    # A column that repeats a few short values holds labels, whatever its name half suggests.
    fill("title", [p for p in free("title", "prose") + free("title", "words", "nothing") if p.varied or not p.rank])
    oddly_dated = [p for p in free("date", "numbers", "prose", "words") if not p.rank or p.holds == "numbers"]
    fill("date", free("date", "dates") + oddly_dated + free(None, "dates") + free("date", "nothing"))
    fill("url", free("url", "links", "words") + [p for p in free(None, "links") + free("source", "links") if p.varied])
    fill("source", free("source", "prose", "words", "links", "nothing"))
    if "text" not in roles:
        title = next((p for p in profiles if p.name == roles.get("title") and p.holds != "nothing"), None)
        named = [p for p in free("text", "prose") if p.varied or not p.rank or p.length > _LABEL_CHARACTERS]
        unnamed = [p for p in free(None, "prose") if not title or (p.varied and p.length > title.length)]
        # A summary that khabar wrote stands right after the id, and repeats the text or the title.
        summaries = [
            p
            for p in free("summary", "prose")
            if frame.columns[:2] != ["id", p.name] or not (unnamed or (title and p.length <= title.length))
        ]
        texts = _longest([p for p in named if p.rank == named[0].rank] or unnamed + summaries, name)
        last_resort = [p for p in free("text", *_ANYTHING) if not (title and p.rank)]
        fill("text", texts or [p for p in last_resort if not title or p.holds in ("prose", "words", "nothing")])
        if texts and not named:
            shorter = min(_HEADLINE_CHARACTERS, texts[0].length / _CLEARLY_LONGER)
            short = [p for p in free(None, "prose") if p.varied and p.length < shorter]
            fill(
                "title",
                [p for p in short if are_headlines(cell_texts(sample[p.name]), cell_texts(sample[roles["text"]]))],
            )
    if not roles.keys() & {"text", "title"}:
        listed = ", ".join(map(repr, frame.columns[:30]))
        raise NoTextColumn(f"{name} has no column of text among {listed}: name one with --text-column.")
    if frame.columns[0] == "column_1" and frame.columns[1:2] == ["column_2"]:
        fill("id", [p for p in free(None, "words", "numbers") if p.name == "column_1" and p.varied])
    return {role: roles[role] for role in ROLES if role in roles}


def asked_for(wanted: str, role: str, columns: Sequence[str], name: str) -> str:
    found = [wanted] if wanted in columns else [column for column in columns if words_of(column) == words_of(wanted)]
    if len(found) != 1:
        listed = ", ".join(map(repr, columns[:30]))
        raise InputError(f"{name} has no column {wanted!r}: give --{role}-column one of {listed}.")
    return found[0]


def _longest(candidates: Sequence[_Profile], name: str) -> list[_Profile]:
    longest = max((p.length for p in candidates), default=0)
    close = [p for p in candidates if p.length * _CLEARLY_LONGER > longest]
    if len(close) > 1:
        listed = " or ".join(repr(p.name) for p in close)
        raise InputError(f"{name}: the text could be in {listed}. Choose one with --text-column.")
    return close


def _profile(column: pl.Series) -> _Profile:
    kind, rank = meaning(column.name)
    texts = cell_texts(column).drop_nulls()
    starts = texts.str.slice(0, 300).str.strip_chars()
    starts = starts.filter(starts != "")
    if starts.is_empty():
        return _Profile(column.name, kind, rank, "nothing", 0, False)

    def share(pattern: str) -> float:
        return float(starts.str.contains(pattern).sum()) / len(starts)

    if share(r"^(https?://|www\.)[^\s/?]+[/?]\S+$") > 0.5:  # a site's bare address names an outlet
        holds = "links"
    elif share(LOOKS_LIKE_DATE) > 0.5:
        holds = "dates"
    elif share(r'^(\{"|\[[{"\]])') > 0.5:
        holds = "words"
    else:
        holds = "prose" if share(_PHRASE) > 0.25 else "words" if share(r"\p{L}") > 0 else "numbers"
    length = float(texts.str.len_chars().sum()) / len(column)
    return _Profile(column.name, kind, rank, holds, length, starts.n_unique() > len(starts) / 2)
