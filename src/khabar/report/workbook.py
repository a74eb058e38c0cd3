"""An edition as a workbook, with its topics, stories, articles, and any affairs, sections and watched names."""

from pathlib import Path

import polars as pl
from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.worksheet import Worksheet

from khabar.corpus.spreadsheet import run_on
from khabar.editions.edition import Edition, with_joined_lists, with_name
from khabar.editions.forwarding import WEB_LINK, fit_to_forward, with_safe_ids
from khabar.editions.watching.mentions import Mentions
from khabar.errors import OutputError
from khabar.report.watch_sheets import watch_sheets
from khabar.report.words import words_for

_SHEET_ROWS = 1_048_575
_WIDE = dict.fromkeys(("name", "topic_name", "subtopic_name", "outlets", "first_outlets", "source", "url"), 220)
_WIDE |= dict.fromkeys(("editors_summary", "name_en", "name_ur"), 220)
_WIDE |= dict.fromkeys(
    ("headline", "latest_headline", "title", "summary", "summary_sources", "keywords", "phrases", "text", "sentence"),
    460,
)


def write_workbook(edition: Edition, path: Path, language: str | None) -> None:
    """Write the workbook. Its sheets run right to left if `language`, or else the articles' language, does."""
    edition = fit_to_forward(edition)
    sheets = {name: [table] for name, table in _sheets(edition).items()}
    sheets |= watch_sheets(Mentions(edition), sheets)
    if (rows := max(len(table) for tables in sheets.values() for table in tables)) > _SHEET_ROWS:
        raise OutputError(f"{rows:,} articles do not fit a sheet: narrow them with --since.")
    try:
        with Workbook(path, {"in_memory": True, "use_zip64": True}) as book:
            book.set_properties({"author": "khabar"})
            for name, tables in sheets.items():
                sheet = book.add_worksheet(name)
                sheet.add_write_handler(str, Worksheet.write_string)  # never a formula or a link
                if words_for(language, edition.languages).direction == "rtl":
                    sheet.right_to_left()
                _write_side_by_side(tables, book, sheet)
    except FileCreateError as error:
        raise error.args[0] from None


def _write_side_by_side(tables: list[pl.DataFrame], book: Workbook, sheet: Worksheet) -> None:
    """Write tables with an empty column between them. A column that the corpus cannot fill is left out."""
    first_column = 0
    for table in tables:
        filled = table.select(column for column in table if column.null_count() < max(len(table), 1))
        cells = pl.DataFrame([part for column in with_joined_lists(filled) for part in run_on(column)])
        cells.write_excel(
            book,
            sheet,
            position=(0, first_column),
            table_style="Table Style Light 1",
            column_formats={column: "0.0%" for column in ("share", "share_of_voice") if column in filled} or None,
            dtype_formats={pl.Int64: "0", pl.Datetime: "yyyy-mm-dd hh:mm"},
            column_widths={column: _WIDE.get(column, 120) for column in filled.columns},
            freeze_panes=(1, 0),
        )
        first_column += cells.width + 1


def _sheets(edition: Edition) -> dict[str, pl.DataFrame]:
    """Choose each sheet's columns."""
    topic = with_name("topic", edition.topics)
    topic_columns = ["topic", "name", "articles", "share", "stories", "trend", "keywords", "phrases", "summary"]
    story_facts = ["articles", "outlets", "first_outlets", "first_date", "last_date", "trend", "follows"]
    affair_facts = ["stories", "articles", "outlets", "first_date", "last_date"]
    _, subtopic_name = with_name("subtopic", edition.subtopics)
    article_results = [*topic, subtopic_name, pl.col("story", "language", "copy_of", "affair", "section")]
    web_link = pl.when(pl.col("url").str.contains(WEB_LINK)).then("url")
    articles = with_safe_ids(edition.articles).drop_nulls("story").with_columns(date="stated_date")
    articles = edition.analysis.with_texts(articles)
    marks = [pl.when(name).then(name) for name in ("pinned", "editors_headline")]
    sheets = {
        "topics": edition.topics.select(*topic_columns, "main_section"),
        "stories": edition.stories.select(
            "story",
            "headline",
            *topic,
            *story_facts,
            "summary",
            "summary_sources",
            "affair",
            "section",
            *marks,
            "editors_summary",
        ),
        "articles": articles.select("id", "title", "date", "source", *article_results, web_link, "text"),
        "affairs": edition.affairs.select("affair", "name", *affair_facts, *topic, "section", "latest_headline"),
        "sections": edition.sections.filter(pl.col("articles") > 0),
    }
    return {name: table for name, table in sheets.items() if len(table) or name not in ("affairs", "sections")}
