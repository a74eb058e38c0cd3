import subprocess
import sys
from datetime import datetime

import polars as pl
import pytest

from khabar.corpus import table
from khabar.corpus.options import ReadOptions
from khabar.corpus.read import read_chunks, read_corpus

DAY = datetime(2018, 4, 19)
DAYS = """2018-04-19|2018/4/19|19/04/2018|4/19/2018|19.04.18|19-04-2018|20180419|19 Apr 2018|19-APR-18|April 19th, 2018
Thursday, 19 April 2018|19 اپریل 2018|جمعرات 19 اپريل 2018ء|۱۹ اپریل ۲۰۱۸|۱۹/۰۴/۲۰۱۸|اپریل 19، 2018|2018年4月19日
1524096000|1524096000000|43209|19 avril 2018"""
TIMES = """2018-04-19T15:07:00|2018-04-19 15:07|2018-04-19T15:07:00.000Z|2018-04-19T20:07:00+05:00
2018-04-19T15:07:00 GMT
2018-04-19T11:37:00-0330|Thu, 19 Apr 2018 20:07:00 +0500|Thu, 19 Apr 2018 11:07:00 EDT|Thu Apr 19 15:07:00 +0000 2018
19/04/2018 3:07 PM|April 19, 2018 at 8:07 p.m. PKT|2018-04-19T20:07:00+05|20180419T150700Z|1524150420.0
15:07 19/04/2018"""


def dated(*dates):
    return pl.DataFrame({"text": ["Rain fell"] * len(dates), "date": dates})


def read(*dates, **options):
    return read_corpus(dated(*dates), ReadOptions(**options)).articles["date"].to_list()


@pytest.mark.parametrize("written", [*DAYS.replace("\n", "|").split("|"), 1524096000, DAY, DAY.date()])
def test_days(written):
    assert read(written) == [DAY]


@pytest.mark.parametrize("written", TIMES.replace("\n", "|").split("|"))
def test_times_are_in_utc_where_a_zone_is_given(written):
    assert read(written) == [DAY.replace(hour=15, minute=7)]


def test_one_date_settles_the_order_for_the_whole_column(monkeypatch):
    monkeypatch.setattr(table, "BATCH_ROWS", 1)
    first, _ = read_chunks(dated("01/02/2018", "04/19/2018"), rows=1)
    assert (first.articles["date"][0], first.date_order) == (datetime(2018, 1, 2), "mdy")


@pytest.mark.parametrize("dates", [("01/02/2018", "03/03/2018"), ("19/04/2018", "04/19/2018", "01/02/2018")])
def test_an_unsettled_order_names_its_option(dates, refusal):
    assert "--date-order" in refusal(dated(*dates))
    assert datetime(2018, 2, 1) in read(*dates, date_order="DMY")
    assert not any(read(*dates, needs_dates=False))


def test_a_remembered_order_yields_to_the_column():
    assert read("01/02/2018", remembered_date_order="dmy") == [datetime(2018, 2, 1)]
    assert read("01/02/2018", "04/19/2018", remembered_date_order="dmy")[0] == datetime(2018, 1, 2)


def test_a_stray_doubtful_date_is_left_unread(said):
    assert read("19 Apr 2018", "2018-04-19", "03-11-2015") == [DAY, DAY, None]
    assert "--date-order" in said.text


def test_unreadable_dates_are_null_and_counted(said):
    assert read("2018-04-19", "soon", "3 hours ago", "2018-02-31", "2018", "", None) == [DAY] + [None] * 6
    assert "no date for 4 " in said.text


def test_common_input_imports_no_heavy_library(save):
    path = save("text,date\nRain fell,19 اپریل 2018\n")
    code = f"""
import sys, khabar.corpus.options
assert "polars" not in sys.modules
from khabar.corpus import read
from khabar.corpus.output import write
read.read_corpus({str(path)!r})
assert not {{"dateparser", "pandas", "fastexcel", "xlsxwriter", "trafilatura"}} & set(sys.modules)"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_days_that_a_spreadsheet_took_for_months_are_put_back(said):
    converted = [f"2026-{day:02}-03 00:00:00" for day in (9, 10, 11, 12)]
    assert read(*converted, "13/03/2026") == [datetime(2026, 3, day) for day in range(9, 14)]
    assert "03 September is read as 09 March" in said.text


@pytest.mark.parametrize(
    "dates",
    [
        ["2026-03-09", "2026-03-10", "2026-03-11", "13/03/2026"],
        ["2026-09-03", "2026-10-03", "2026-11-03", "2026-11-14", "13/03/2026"],
        ["2026-09-03", "2026-10-03", "2026-11-03", "13/03/2026", "01/03/2026"],
        ["2026-09-03", "13/03/2026"],
    ],
)
def test_dates_are_not_swapped_without_the_whole_pattern(dates):
    assert read(*dates)[0] == datetime.fromisoformat(dates[0])
