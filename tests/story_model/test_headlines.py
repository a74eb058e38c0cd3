"""All the titles here are model-written."""

from datetime import datetime

import numpy as np
import polars as pl
import pytest

from khabar.analysis.documents import Documents
from khabar.story_model.headlines import headline_scores


def scores(titles, language="en", texts=None, is_dated=True):
    """Score the titles of one story, whose reports came two hours apart."""
    dates = [datetime(2025, 3, 3, 9 + 2 * number) if is_dated else None for number in range(len(titles))]
    columns = {"title": titles, "text": texts or [""] * len(titles), "date": pl.Series(dates, dtype=pl.Datetime)}
    documents = Documents.fit(pl.DataFrame(columns).with_columns(source=pl.lit("")), language=language)
    count = len(titles)
    return headline_scores(documents, language, np.zeros(count, int), np.ones(count), np.arange(count))


@pytest.mark.parametrize(
    ("language", "titles"),
    [
        ("en", ["Crowded ferry sinks in a storm near Dalpur, 12 killed", "Toll rises to 41"]),
        ("ur", ["دالپور کے قریب طوفان میں کشتی ڈوبنے سے 12 افراد ہلاک", "ہلاکتیں 41 ہو گئیں"]),
        ("fr", ["Un bac coule dans la tempête près de Dalpur, 12 morts", "Dalpur : 41 morts"]),
    ],
)
def test_an_overtaken_toll_loses_to_the_latest(language, titles):
    assert scores(titles, language).argmax() == 1


@pytest.mark.parametrize("is_dated", [True, False])
def test_an_overtaken_toll_loses_to_a_title_with_none(is_dated):
    titles = ["Crowded ferry sinks in a storm near Dalpur, 12 killed", "Ferry sinks"]
    assert scores(titles, texts=["", "The toll rose to 41 on Monday."], is_dated=is_dated).argmax() == 1


def test_a_late_title_that_repeats_an_old_toll_loses():
    titles = ["Ferry sinks, 12 killed", "Toll rises to 41", "Owner arrested over the Dalpur ferry wreck that killed 12"]
    assert scores(titles).argmax() == 1


def test_a_rough_toll_is_not_overtaken_by_the_exact_one():
    assert scores(["About 900 killed as a storm sweeps the southern coast", "Storm: 914 dead"]).argmax() == 0


def test_without_titles_an_opening_with_an_old_toll_loses():
    texts = ["A ferry sank, killing 12.", "The ferry toll rose to 41.", "The president mourned the 12 dead."]
    assert scores(["", "", ""], texts=texts).argmax() == 1


def test_an_outlets_name_after_a_title_counts_for_nothing():
    plain, signed = scores(["Ferry sinks", "Ferry sinks - Channel 9 News"], is_dated=False)
    assert plain == signed


def test_the_title_that_others_agree_with_beats_a_side_angle():
    titles = [
        "Central bank cuts its interest rate to boost lending",
        "Interest rate cut by the central bank amid slow lending",
        "Dalpur traders ask for cheaper loans and longer opening hours",
    ]
    assert scores(titles).argmin() == 2


def test_the_first_statement_beats_the_reply_to_it():
    titles = [
        "The river crossing will close next week: Zorawar",
        "Nobody can close the river crossing alone: Lodhi",
    ]
    assert scores(titles).argmax() == 0


def test_an_outcome_in_quotation_marks_is_only_a_claim():
    assert (
        scores(["Rebels ‘defeated’ in Dalpur, army ‘wins’", "Rebels defeated in Dalpur, army wins"][::-1]).argmax() == 0
    )
