"""An editor's changes to `topics.csv`: names, merges, hidden topics, summaries, keywords and notes."""

import re
from dataclasses import replace
from pathlib import Path

import polars as pl

from khabar.corpus.decoding import is_utf8
from khabar.corpus.options import ReadOptions
from khabar.corpus.sources import tables_of
from khabar.corpus.table import BROKEN, stack
from khabar.digests.state import Edit
from khabar.digests.tables import BETWEEN_TERMS, Tables
from khabar.errors import InputError
from khabar.progress import log

_YES, _NO = {"yes", "y", "true", "1", "x", "hide", "ہاں", "جی"}, {"", "no", "n", "false", "0", "نہیں"}
_START_OVER = "or delete the file to keep the last edits."
_OURS = {"articles", "share", "stories", "summary", "trend", "typical", "keywords", "phrases"}
_PROSE = ("summary", "keywords", "phrases")
REMEMBERED_CELLS = 60  # for each topic: a file may stand open in a spreadsheet through many an `add`
# A real question mark ends a word, and in a plain CSV file that is a word in Latin letters.
_LOST_LETTERS = re.compile(r"(?<![\w?])\?\?|^[?\s]+$")
_LOST_IN_PLAIN_CSV = re.compile(r"""(?<![0-9A-Za-zÀ-ɏ)'"’”])\?|\?[\w?]""")


def flat(table: pl.DataFrame) -> pl.DataFrame:
    return table.with_columns(pl.col(pl.List(pl.String)).list.join(BETWEEN_TERMS))


def offered_cells(tables: Tables, earlier: dict[str, list[str]]) -> dict[str, list[str]]:
    """List the summaries and keywords that khabar has lately written for each topic. Any other is an editor's."""
    offered = {}
    for row in flat(tables.topics).rows(named=True):
        written = tables.state.edits.get(row["topic"], Edit()).written
        cells = [row[column] for column in _PROSE if row[column] and column not in written]
        older = [cell for cell in earlier.get(str(row["topic"]), []) if cell not in cells]
        offered[str(row["topic"])] = (cells + older)[:REMEMBERED_CELLS]
    return offered


def editable_topics(tables: Tables) -> pl.DataFrame:
    edits = [tables.state.edits.get(topic, Edit()) for topic in tables.topics["topic"]]
    notes = {column: [edit.notes.get(column) for edit in edits] for edit in edits for column in edit.notes}
    table = flat(tables.topics).with_columns(hide=pl.when("hide").then(pl.lit("yes")))
    return table.with_columns(pl.Series(column, cells, pl.String) for column, cells in notes.items())


def read_edits(path: Path, tables: Tables, offered: dict[str, list[str]]) -> tuple[dict[int, Edit], bool]:
    """Give the edits, and whether they are all that the file has. `offered` is from `offered_cells`."""
    is_format_1 = not offered
    offered = offered or offered_cells(tables, {})
    content = path.read_bytes()
    lost_letters = _LOST_LETTERS if is_utf8(content) and not content.isascii() else _LOST_IN_PLAIN_CSV
    is_whole = True
    found_names = dict(tables.catalogue.select("topic", "name").rows())
    edits: dict[int, Edit] = {}
    for row in _rows(path):
        ours = {
            name.strip().lower(): row.pop(name)
            for name in list(row)
            if name.strip().lower() in {"topic", "name", "merge_into", "hide", *_OURS}
        }
        if not {"topic", "name", "merge_into", "hide"} <= ours.keys():
            raise InputError(
                f"{path} lacks one of the columns topic, name, merge_into and hide: put it back, {_START_OVER}"
            )
        if (cell := ours["topic"]).isdecimal() and int(cell) < tables.state.next_topic and int(cell) not in found_names:
            log.warning(f"{path.name} has a row for topic {cell}, which a refit replaced. That row is left out.")
            is_whole = False
            continue
        topic = _topic(ours["topic"], found_names, path, "topic")
        if topic in edits:
            raise InputError(f"{path} has two rows for topic {topic}: delete one.")
        last, hide = tables.state.edits.get(topic, Edit()), ours["hide"].lower()
        name = _restored(ours["name"], last.name or found_names[topic])
        notes = {column: _restored(cell, last.notes.get(column, "")) for column, cell in row.items() if cell}
        written = _written(ours, last, offered.get(str(topic), []))
        if is_format_1 and _is_quoted(written.get("summary", ""), tables):
            del written["summary"]
        for column, cell in {"name": name, **written}.items():
            is_new = cell not in (found_names[topic], last.name, last.written.get(column))
            if is_new and lost_letters.search(cell):
                raise InputError(
                    f"{path} has question marks in the new {column} of topic {topic}, as its encoding lacks those "
                    "letters: type it again, and save the file as CSV UTF-8."
                )
        if hide not in _YES | _NO:
            raise InputError(f"{path} has {ours['hide']!r} under hide for topic {topic}: write yes, or leave it empty.")
        into = _topic(ours["merge_into"], found_names, path, "merge_into") if ours["merge_into"] else topic
        edits[topic] = Edit(
            name if name not in ("", found_names[topic]) else None,
            into if into != topic else None,
            hide in _YES,
            notes,
            written,
        )
    # The file may have stood open in a spreadsheet while `add` found new topics.
    for topic in sorted(found_names.keys() - edits.keys()):
        log.warning(
            f"{path.name} has no row for topic {topic}, so it stays as it was. To hide it, write yes under hide."
        )
        edits[topic] = tables.state.edits.get(topic, Edit())
    _merge_namesakes(edits, found_names)
    _refuse_circles(edits, path)
    return {topic: edit for topic, edit in edits.items() if edit != Edit()}, is_whole


def _rows(path: Path) -> list[dict[str, str]]:
    batches = [batch for table in tables_of(path, ReadOptions()) for batch in table.batches()]
    table = stack(batches) if batches else pl.DataFrame()
    if table.is_empty() or table.get_column(BROKEN, default=pl.Series([False])).any():
        raise InputError(f"{path} is empty or has a broken row: mend it, {_START_OVER}")
    cells = pl.all().cast(pl.String).fill_null("").str.strip_chars().str.replace(r"^'([=+@-])", "${1}")
    return [row for row in table.drop(BROKEN, strict=False).select(cells).rows(named=True) if any(row.values())]


def _written(cells: dict[str, str], last: Edit, offered: list[str]) -> dict[str, str]:
    """Pick out the summary, keywords and phrases that a person wrote. A column that was deleted changes nothing."""
    written = {}
    for column in _PROSE:
        kept = last.written.get(column, "")
        cell = _restored(cells.get(column, kept), kept)
        if any(_is_copy(cell, ours) for ours in offered):
            continue
        if column != "summary":
            cell = BETWEEN_TERMS.join(filter(None, map(str.strip, re.split(r"[;,،؛\n]", cell))))
        if cell:
            written[column] = cell
    return written


def _is_quoted(summary: str, tables: Tables) -> bool:
    """Format 1 does not record the summaries that it wrote, but their every sentence is in an article."""
    if not summary:
        return False
    articles = tables.state.corpus.articles
    texts = (articles["title"] + articles["text"]).str.replace_all(r"[\W_]+", "")
    sentences = pl.Series(re.split(r"[.!۔؟।。…\n]", summary)).str.replace_all(r"[\W_]+", "")
    return all(texts.str.contains(sentence, literal=True).any() for sentence in sentences)


def _restored(cell: str, written: str) -> str:
    return written if _is_copy(cell, written) else cell


def _is_copy(cell: str, written: str) -> bool:
    """Say whether `cell` is `written` as Excel's plain CSV keeps it: with ? or a stand-in for what it lacks."""
    theirs = " ".join(cell.split())
    ours = " ".join(written.split())
    if len(theirs) > len(ours):
        ours = re.sub("[\U00010000-\U0010ffff]", "\ufffd\ufffd", ours)  # an emoji is two characters to Excel
    return len(theirs) == len(ours) and all(map(_stands_for, theirs, ours))


def _stands_for(theirs: str, ours: str) -> bool:
    if theirs == ours or (theirs, ours) == ("ي", "ی"):
        return True
    return not ours.isascii() and (theirs == "?" or (theirs.isascii() and not ours.isalpha()))


def _topic(cell: str, names: dict[int, str], path: Path, column: str) -> int:
    known = {name: topic for topic, name in names.items()} | {str(topic): topic for topic in names}
    if cell.removesuffix(".0") not in known:
        raise InputError(f"{path} has {cell!r} under {column}, which is no topic's number: correct it.")
    return known[cell.removesuffix(".0")]


def _merge_namesakes(edits: dict[int, Edit], found_names: dict[int, str]) -> None:
    """Giving a topic the name of another is a way to merge them."""
    owners: dict[str, int] = {}
    for topic, edit in sorted(edits.items(), key=lambda item: (item[1].name is not None, item[0])):
        if edit.merge_into is None and not edit.hide:
            owner = owners.setdefault((edit.name or found_names[topic]).casefold(), topic)
            if owner != topic and edit.name:
                edits[topic] = replace(edit, merge_into=owner)


def _refuse_circles(edits: dict[int, Edit], path: Path) -> None:
    for start in edits:
        topic: int | None = start
        for _ in edits:
            if topic is not None:
                topic = edits[topic].merge_into
        if topic is not None:
            raise InputError(f"{path} merges topic {topic} into itself by way of others: clear one merge_into.")
