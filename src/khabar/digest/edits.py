"""An editor's changes to `topics.csv`: names, merges, hidden topics and notes."""

from pathlib import Path

import polars as pl

from khabar.corpus.options import ReadOptions
from khabar.corpus.sources import tables_of
from khabar.corpus.table import BROKEN, stack
from khabar.digest.state import Edit
from khabar.digest.tables import Tables
from khabar.errors import InputError
from khabar.progress import log

_YES, _NO = {"yes", "y", "true", "1", "x", "hide", "ہاں", "جی"}, {"", "no", "n", "false", "0", "نہیں"}
_START_OVER = "or delete the file to keep the last edits."
_OURS = {"articles", "share", "stories", "summary", "trend", "typical", "keywords", "phrases"}


def editable_topics(tables: Tables) -> pl.DataFrame:
    edits = [tables.state.edits.get(topic, Edit()) for topic in tables.topics["topic"]]
    notes = {column: [edit.notes.get(column) for edit in edits] for edit in edits for column in edit.notes}
    table = tables.topics.with_columns(hide=pl.when("hide").then(pl.lit("yes")))
    return table.with_columns(pl.Series(column, cells, pl.String) for column, cells in notes.items())


def read_edits(path: Path, tables: Tables) -> dict[int, Edit]:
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
            continue
        topic = _topic(ours["topic"], found_names, path, "topic")
        if topic in edits:
            raise InputError(f"{path} has two rows for topic {topic}: delete one.")
        last, hide = tables.state.edits.get(topic, Edit()), ours["hide"].lower()
        name = _restored(ours["name"], last.name or found_names[topic])
        notes = {column: _restored(cell, last.notes.get(column, "")) for column, cell in row.items() if cell}
        if "???" in name:
            raise InputError(
                f"{path} has question marks for the new name of topic {topic}, as its encoding lacks those letters: "
                "type the name again, and save the file as CSV UTF-8."
            )
        if hide not in _YES | _NO:
            raise InputError(f"{path} has {ours['hide']!r} under hide for topic {topic}: write yes, or leave it empty.")
        into = _topic(ours["merge_into"], found_names, path, "merge_into") if ours["merge_into"] else topic
        edits[topic] = Edit(
            name if name not in ("", found_names[topic]) else None, into if into != topic else None, hide in _YES, notes
        )
    # The file may have stood open in a spreadsheet while `add` found new topics.
    for topic in sorted(found_names.keys() - edits.keys()):
        log.warning(
            f"{path.name} has no row for topic {topic}, so it stays as it was. To hide it, write yes under hide."
        )
        edits[topic] = tables.state.edits.get(topic, Edit())
    _merge_namesakes(edits, found_names)
    _refuse_circles(edits, path)
    return {topic: edit for topic, edit in edits.items() if edit != Edit()}


def _rows(path: Path) -> list[dict[str, str]]:
    batches = [batch for table in tables_of(path, ReadOptions()) for batch in table.batches()]
    table = stack(batches) if batches else pl.DataFrame()
    if table.is_empty() or table.get_column(BROKEN, default=pl.Series([False])).any():
        raise InputError(f"{path} is empty or has a broken row: mend it, {_START_OVER}")
    cells = pl.all().cast(pl.String).fill_null("").str.strip_chars().str.replace(r"^'([=+@-])", "${1}")
    return [row for row in table.drop(BROKEN, strict=False).select(cells).rows(named=True) if any(row.values())]


def _restored(cell: str, written: str) -> str:
    """What khabar wrote, if `cell` is that as Excel's plain CSV keeps it: with ? or ي for letters that it lacks."""
    is_copy = len(cell) == len(written) and all(
        theirs == ours or (theirs == "?" and not ours.isascii()) or (theirs, ours) == ("ي", "ی")
        for theirs, ours in zip(cell, written, strict=True)
    )
    return written if is_copy else cell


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
                edits[topic] = Edit(edit.name, owner, False, edit.notes)


def _refuse_circles(edits: dict[int, Edit], path: Path) -> None:
    for start in edits:
        topic: int | None = start
        for _ in edits:
            if topic is not None:
                topic = edits[topic].merge_into
        if topic is not None:
            raise InputError(f"{path} merges topic {topic} into itself by way of others: clear one merge_into.")
