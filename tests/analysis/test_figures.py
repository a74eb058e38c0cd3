import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from khabar.analysis.figures import find_figures
from khabar.text.tokeniser import split_words


def figures(text, language):
    return find_figures(split_words(pl.Series([""]), pl.Series([text])), [language], np.array([True]))


def tolls(text):
    return dict(figures(text, "en" if text.isascii() else "ur").filter("is_toll").select("measure", "value").rows())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("12 killed, 40 injured in market blast", {"killed": 12, "injured": 40}),
        ("12 killed 40 injured", {"killed": 12, "injured": 40}),
        ("A bus overturned, killing at least 12 and injuring 40.", {"killed": 12, "injured": 40}),
        ("Two bombs killed 12 people", {"killed": 12}),
        ("Toll rises to 41", {"killed": 41}),
        ("The death toll from the flood rose from 12 to 1,200.", {"killed": 1200}),
        ("The number of injured reached twenty-five.", {"injured": 25}),
        ("12 killed including three police", {"killed": 12}),
        ("Nine people, including three children, were killed.", {"killed": 9}),
        ("Two hundred thousand people are missing.", {"missing": 200_000}),
        ("Troops killed four militants", {"killed attackers": 4}),
        ("دھماکے میں 24 افراد ہلاک 91 زخمی", {"killed": 24, "injured": 91}),
        ("دھماکے میں۲۴افراد جاں بحق", {"killed": 24}),
        ("سیلاب سے ایک ہزار سے زائد افراد ہلاک", {"killed": 1000}),
        ("دو بچوں سمیت گیارہ افراد ہلاک", {"killed": 11}),
        ("ہلاک ہونے والوں کی تعداد 12 سے بڑھ کر 41 ہو گئی", {"killed": 41}),
        ("زخمیوں کی تعداد 2 ہزار 300 ہو گئی", {"injured": 2300}),
        ("ہلاکتیں 41 ہو گئیں", {"killed": 41}),
    ],
)
def test_a_toll_is_read_in_the_forms_that_news_uses(text, expected):
    assert tolls(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Boy, 12, killed by lightning",
        "A 12-year-old was killed",
        "Lightning killed 12-year-old twins",
        "The singer died at 88",
        "The 2015 flood killed his cattle",
        "A blast at 10:30 killed the guard",
        "The fire on May 12 killed the owner",
        "Magnitude 6.2 quake kills climbers",
        "12 سالہ لڑکا ہلاک",
        "ایک حملے میں متعدد افراد ہلاک",
    ],
)
def test_an_age_a_date_or_a_time_is_no_toll(text):
    assert tolls(text) == {}


@pytest.mark.parametrize(("text", "language"), [("About 900 dead", "en"), ("900 کے قریب افراد ہلاک", "ur")])
def test_a_rough_toll_stands_for_the_numbers_near_it(text, language):
    low, high = figures(text, language).select("low", "high").row(0)
    assert 700 < low < 877 < high < 1100


@pytest.mark.parametrize(("text", "language"), [("Un car se renverse: 12 morts", "fr"), ("हादसे में १२ यात्री", "hi")])
def test_a_language_with_no_lists_has_numbers_with_the_words_that_they_count(text, language):
    assert figures(text, language).select("value", "measure").rows() == [(12, text.split()[-1])]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from(
            [
                "12",
                "1,000",
                "000",
                "2.5",
                "²",
                "toll",
                "to",
                "killed",
                "at",
                "least",
                "hundred",
                "dozens",
                ",",
                "-",
                "ہزار",
                "9ہلاک",
            ]
        )
    )
)
def test_any_jumble_of_figures_is_read_without_fault(words):
    found = figures(" ".join(words), "en")
    assert (found["low"] <= found["value"]).all()
    assert (found["value"] <= found["high"]).all()
