"""Writing every file of a digest's folder: its tables, its report and its state."""

import secrets
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import polars as pl

from khabar.corpus.output.write import write_parts, write_table
from khabar.digests import folder as files
from khabar.digests import publish
from khabar.digests.edits import editable_topics, offered_cells
from khabar.digests.latest import write_latest_add
from khabar.digests.press import Press
from khabar.digests.state import State
from khabar.digests.store.facts import Stamp
from khabar.digests.tables import Tables
from khabar.editions.edition import with_joined_lists


def draft_files(press: Press, draft: Path, language: str | None) -> None:
    """Write the tables and the report in a folder's draft."""
    with ThreadPoolExecutor(1) as background:  # writing a table needs little of Python, and the report needs much
        written = [background.submit(write_parts, press.tables.article_parts(), draft / "articles.csv")]
        written += [background.submit(write_table, table, draft / name) for name, table in _other_tables(press.tables)]
        publish.write_own_report(press, draft, language)
        write_latest_add(press.latest_add, draft)
        for table in written:
            table.result()


def commit_files(tables: Tables, draft: Path, old_checksums: dict[str, str], last: Stamp | None, stored: State) -> str:
    """Store the state, move the drafted files in, and return the new revision.

    Args:
        tables: What the files show.
        draft: Where they are.
        old_checksums: Those of the files that they replace.
        last: The stamp of the folder's digest, if this one goes on from it.
        stored: The state that the folder then has.
    """
    state = tables.state
    checksums = files.draft_checksums(draft)
    stamp = Stamp(
        revision=secrets.token_hex(8),
        checksums=checksums,
        has_users_work=state.has_grown or bool(state.edits or state.corrections),
        old_checksums=old_checksums,
        is_fresh_start=last is None,
        offered=offered_cells(tables, last.offered if last else {}),
        drawn_corrections=len(state.corrections),
        large_files=files.large_files(draft, checksums, last),
    )
    files.commit(draft, state, stamp, stored if last else None)
    return stamp.revision


def _other_tables(tables: Tables) -> Iterator[tuple[str, pl.DataFrame]]:
    """Make each table but the articles', the largest first, so that it is being written while the rest are made."""
    edition = tables.everything
    yield "stories.csv", with_joined_lists(edition.stories)
    yield "affairs.csv", with_joined_lists(edition.affairs)
    yield "sections.csv", edition.sections
    yield files.TOPICS, editable_topics(tables)
    yield "subtopics.csv", with_joined_lists(edition.subtopics)
