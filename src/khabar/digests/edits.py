"""An editor's changes to `topics.csv`: names, merges, hidden topics, summaries, keywords and notes."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import polars as pl

from khabar.corpus.decoding import is_utf8
from khabar.corpus.options import ReadOptions
from khabar.corpus.readers.sources import tables_of
from khabar.corpus.table import BROKEN, stack
from khabar.digests.corrections.entries import topic_entries
from khabar.digests.state import Correction, State
from khabar.digests.tables import Tables
from khabar.editions.edition import BETWEEN_TERMS, with_joined_lists
from khabar.errors import InputError, OutputError
from khabar.progress import log
from khabar.topic_model.edits import Edit, merge_path

Row = tuple[dict[str, str], dict[str, str]]  # its cells in khabar's columns, and its notes in the editor's own

_YES = {"yes", "y", "true", "1", "x", "hide", "ہاں", "جی"}
_NO = {"", "no", "n", "false", "0", "نہیں"}
_START_OVER = "or delete the file to keep the last edits."
_REQUIRED = {"topic", "name", "merge_into", "hide"}
_PROSE = ("summary", "keywords", "phrases")
_KHABARS_COLUMNS = {*_REQUIRED, *_PROSE, "articles", "share", "stories", "trend", "typical", "main_section", "as_of"}
REMEMBERED_CELLS = 60  # for each topic: a file may stand open in a spreadsheet through many an `add`
# A real question mark opens a link's query or ends a word, which in a plain CSV file is in Latin letters.
_LOST_LETTERS = re.compile(r"(?<![\w?])\?\?|^[?\s]+$")
_LOST_IN_PLAIN_CSV = re.compile(r"""(?!\?[\w.-]+=)(?:(?<![0-9A-Za-zÀ-ɏ)'"’”])\?|\?[\w?])""")


def offered_cells(tables: Tables, earlier: dict[str, list[str]]) -> dict[str, list[str]]:
    """List the summaries and keywords that khabar has lately written for each topic. Any other is an editor's."""
    offered = {}
    for row in with_joined_lists(tables.topics).rows(named=True):
        written = tables.state.edit(row["topic"]).written
        cells = [row[column] for column in _PROSE if row[column] and column not in written]
        if tables.state.edit(row["topic"]).name is None:
            cells.append(_name_with_keywords(row))
        older = [cell for cell in earlier.get(str(row["topic"]), []) if cell not in cells]
        offered[str(row["topic"])] = (cells + older)[:REMEMBERED_CELLS]
    return offered


def editable_topics(tables: Tables) -> pl.DataFrame:
    """Give the table that `topics.csv` holds, with the editor's own columns after khabar's."""
    edits = [tables.state.edit(topic) for topic in tables.topics["topic"]]
    notes = {column: [edit.notes.get(column) for edit in edits] for edit in edits for column in edit.notes}
    table = with_joined_lists(tables.topics).with_columns(hide=pl.when("hide").then(pl.lit("yes")))
    corrections = tables.state.corrections
    # The file may stand open in a spreadsheet while topics are corrected elsewhere, and must not take that back.
    if any(entry.details.get("topics") and "is_from_file" not in entry.details for entry in corrections):
        table = table.with_columns(as_of=len(corrections))
    return table.with_columns(pl.Series(column, cells, pl.String) for column, cells in notes.items())


def with_file_edits(state: State, path: Path, saved: State, offered: dict[str, list[str]]) -> tuple[State, bool]:
    """Enter an editor's changes to `topics.csv` in the log of corrections.

    Args:
        state: The digest.
        path: The file.
        saved: The digest with the topics that khabar last wrote to the file.
        offered: The result of `offered_cells` at that time. Format 1 has none.

    Returns:
        The digest, and whether all of the file was taken up.
    """
    rows = list(_rows(path))
    as_of = max((int(cells["as_of"]) for cells, _ in rows if cells.get("as_of", "").isdecimal()), default=0)
    later_from_file = [entry for entry in state.corrections[as_of:] if "is_from_file" in entry.details]
    seen = replace(saved, corrections=state.corrections[:as_of] + later_from_file)
    edits, is_whole = _read_edits(path, rows, seen, offered)
    entries = []
    # The ends of merges go first, so that the log never passes through a circle.
    for topic in sorted(edits, key=lambda topic: (len(merge_path(edits, topic)), topic)):
        for entry in topic_entries(seen, topic, seen.edit(topic), edits[topic]):
            if lost := set(entry.details["topics"]) - state.topic_names.keys():
                raise OutputError(
                    f"Topic {lost.pop()} was edited during the refit, which dropped it: add or refit again."
                )
            current = _changed_fields(entry, state.edit(topic))
            if current == _changed_fields(entry, seen.edit(topic)):
                entries.append(replace(entry, details=entry.details | {"is_from_file": True}))
            elif current != entry.details["changes"]:
                log.warning(
                    f"Topic {topic} was corrected after {path.name} was opened, so that edit of it is left out."
                )
                is_whole = False
    return replace(state, corrections=[*state.corrections, *entries]), is_whole


def _changed_fields(entry: Correction, edit: Edit) -> dict:
    """Give what `edit` has in the fields that the entry changes."""
    return {name: getattr(edit, name) for name in entry.details["changes"]}


def _read_edits(
    path: Path, rows: list[Row], state: State, offered: dict[str, list[str]]
) -> tuple[dict[int, Edit], bool]:
    """Give the edit of every topic as the file has it, and say whether every row was taken up."""
    is_format_1 = not offered
    offered = offered or offered_cells(Tables(state), {})
    content = path.read_bytes()
    lost_letters = _LOST_LETTERS if is_utf8(content) and not content.isascii() else _LOST_IN_PLAIN_CSV
    model_names = dict(sorted(state.topic_names.items()))
    is_whole = True
    edits: dict[int, Edit] = {}
    for cells, notes in rows:
        number = cells["topic"]
        if number.isdecimal() and int(number) < state.next_topic and int(number) not in model_names:
            log.warning(
                f"{path.name} has a row for topic {number}, which newer topics have replaced. That row is left out."
            )
            is_whole = False
            continue
        topic = _topic(number, model_names, path, "topic")
        if topic in edits:
            raise InputError(f"{path} has two rows for topic {topic}: delete one.")
        last = state.edit(topic)
        name = _restored(cells["name"], last.name or model_names[topic])
        if any(_is_copy(_name_with_keywords(cells), offer) for offer in offered.get(str(topic), [])):
            name = model_names[topic]  # the row may be from before a renewal, which changed both
        written = _written(cells, last, offered.get(str(topic), []))
        if is_format_1 and "summary" in written and _is_quoted(written["summary"], state):
            del written["summary"]
        for column, cell in {"name": name, **written}.items():
            is_new = cell not in (model_names[topic], last.name, last.written.get(column))
            if is_new and lost_letters.search(cell):
                raise InputError(
                    f"{path} has question marks in the new {column} of topic {topic}, as its encoding lacks those "
                    "letters: type it again, and save the file as CSV UTF-8."
                )
        hide = cells["hide"]
        if hide.lower() not in _YES | _NO:
            raise InputError(f"{path} has {hide!r} under hide for topic {topic}: write yes, or leave it empty.")
        into = _topic(cells["merge_into"], model_names, path, "merge_into") if cells["merge_into"] else topic
        edits[topic] = Edit(
            name=None if name in ("", model_names[topic]) else name,
            merge_into=None if into == topic else into,
            hide=hide.lower() in _YES,
            notes={column: _restored(cell, last.notes.get(column, "")) for column, cell in notes.items()},
            written=written,
        )
    # The file may have stood open in a spreadsheet while `add` found new topics.
    for topic in sorted(model_names.keys() - edits.keys()):
        log.warning(
            f"{path.name} has no row for topic {topic}, so it stays as it was. To hide it, write yes under hide."
        )
        edits[topic] = state.edit(topic)
    _merge_namesakes(edits, model_names)
    _refuse_circles(edits, path)
    return edits, is_whole


def _name_with_keywords(cells: dict[str, str]) -> str:
    return f"{cells['name']}: {cells.get('keywords')}"


def _rows(path: Path) -> Iterator[Row]:
    """Yield each row that is not blank."""
    batches = [batch for table in tables_of(path, ReadOptions()) for batch in table.batches()]
    table = stack(batches) if batches else pl.DataFrame()
    if table.is_empty() or table.get_column(BROKEN, default=pl.Series([False])).any():
        raise InputError(f"{path} is empty or has a broken row: mend it, {_START_OVER}")
    tidied = pl.all().cast(pl.String).fill_null("").str.strip_chars().str.replace(r"^'([=+@-])", "${1}")
    table = table.drop(BROKEN, strict=False).select(tidied)
    names = {column: column.strip().lower() for column in table.columns if column.strip().lower() in _KHABARS_COLUMNS}
    if not _REQUIRED.issubset(names.values()):
        raise InputError(
            f"{path} lacks one of the columns topic, name, merge_into and hide: put it back, {_START_OVER}"
        )
    for row in table.filter(pl.any_horizontal(pl.all() != "")).rows(named=True):
        notes = {column: cell for column, cell in row.items() if cell and column not in names}
        yield {name: row[column] for column, name in names.items()}, notes


def _written(cells: dict[str, str], last: Edit, offered: list[str]) -> dict[str, str]:
    """Pick out the summary, keywords and phrases that a person wrote. A column that was deleted changes nothing."""
    written = {}
    for column in _PROSE:
        kept = last.written.get(column, "")
        cell = _restored(cells.get(column, kept), kept)
        if any(_is_copy(cell, offer) for offer in offered):
            continue
        if column != "summary":
            cell = BETWEEN_TERMS.join(filter(None, map(str.strip, re.split(r"[;,،؛\n]", cell))))
        if cell:
            written[column] = cell
    return written


def _is_quoted(summary: str, state: State) -> bool:
    """Say whether an article has each sentence. That is how to know khabar's summaries, which format 1 did not keep."""
    sentences = pl.Series(re.split(r"[.!۔؟।。…\n]", summary)).str.replace_all(r"[\W_]+", "")
    unfound = sentences.to_list()
    for part in state.analysis.in_parts(state.articles.select("row", "title", "text")):
        texts = (part["title"] + part["text"]).str.replace_all(r"[\W_]+", "")
        unfound = [sentence for sentence in unfound if not texts.str.contains(sentence, literal=True).any()]
        if not unfound:
            return True
    return False


def _restored(cell: str, written: str) -> str:
    """Give back what khabar wrote, if the cell is only a spreadsheet's damaged copy of it."""
    return written if _is_copy(cell, written) else cell


def _is_copy(cell: str, written: str) -> bool:
    """Say whether `cell` is `written` as Excel's plain CSV keeps it: with ? or a stand-in for what it lacks."""
    saved = " ".join(cell.split())
    original = " ".join(written.split())
    if len(saved) > len(original):
        original = re.sub("[\U00010000-\U0010ffff]", "\ufffd\ufffd", original)  # an emoji is two characters to Excel
    return len(saved) == len(original) and all(map(_stands_for, saved, original))


def _stands_for(saved: str, original: str) -> bool:
    if saved == original or (saved, original) == ("ي", "ی"):
        return True
    return not original.isascii() and (saved == "?" or (saved.isascii() and not original.isalpha()))


def _topic(cell: str, names: dict[int, str], path: Path, column: str) -> int:
    known = {name: topic for topic, name in names.items()} | {str(topic): topic for topic in names}
    if cell.removesuffix(".0") not in known:
        raise InputError(f"{path} has {cell!r} under {column}, which is no topic's number: correct it.")
    return known[cell.removesuffix(".0")]


def _merge_namesakes(edits: dict[int, Edit], model_names: dict[int, str]) -> None:
    """Merge a topic into another whose name the editor gave it."""
    owners: dict[str, int] = {}
    for topic, edit in sorted(edits.items(), key=lambda item: (item[1].name is not None, item[0])):
        if edit.merge_into is None and not edit.hide:
            owner = owners.setdefault((edit.name or model_names[topic]).casefold(), topic)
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
