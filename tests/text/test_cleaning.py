import polars as pl
import pytest

from khabar.text.cleaning import clean_text
from khabar.text.cleaning_options import PAPER_CLEANING, TextOptions
from khabar.text.languages.stems import stem_urdu


def cleaned(text, options=None, **fields):
    return clean_text(pl.Series([text]), options or TextOptions(**fields)).item()


@pytest.mark.parametrize(
    "text",
    [
        "Peña's café covers 20 m², and x < 5 but y > 3. © AP\n\nIt costs $3.50.",
        "北京今天下雨，气温很低（5℃）。",
        "قال الملك في كلمته إن هذه المدينة جميلة",
        "दिल्ली में आज बारिश हुई।",
        "น้ำท่วมกรุงเทพ",
        "اُردُو زبان میں نبی ﷺ کا ذکر ہے۔",
    ],
)
def test_the_default_leaves_prose_alone(text):
    assert cleaned(text) == text


def test_the_default_removes_markup_links_and_emoji():
    page = "<script>a<b</script><p>Rain &amp; <b>w</b>ind 👨‍👩‍👧 🇵🇰</p><p>See https://example.com/a?b=1 now</p>"
    assert cleaned(page) == "Rain & wind\n\nSee now"


def test_only_urdu_gets_urdu_letters():
    assert cleaned("پاكستان كي ٹيم نے ﻣﯿﭻ جيت ليا ہے") == "پاکستان کی ٹیم نے میچ جیت لیا ہے"
    assert cleaned("الملك في المدينة", language="ur") == "الملك في المدينة"


@pytest.mark.parametrize(
    ("paper", "text", "expected"),
    [
        (1, "اُردُو کی کتابیں، 3.5 فیصد مہنگی ہو گئیں!", "اردو کتابیں 3.5 فیصد مہنگی"),
        (2, "The Banks aren't raising their prices.", "bank rais price"),
        (3, "The 12 mice were eating in the kitchens: www.example.com", "mouse eat kitchen"),
        (4, "لڑکیوں نے علاقے میں کتابیں خریدیں۔", "لڑکی علاقہ کتاب خریدنا"),
        (1, "दिल्ली में बारिश हुई।", "दिल्ली बारिश"),
    ],
)
def test_each_paper(paper, text, expected):
    assert cleaned(text, PAPER_CLEANING[paper]) == expected


def test_stop_words_go_without_the_punctuation():
    assert cleaned("Rain, and the flood.\nThe dam", remove={"stop-words"}, language="en") == "Rain, flood.\ndam"


def test_each_text_is_cleaned_in_its_own_language_and_keeps_its_place():
    texts = pl.Series(
        "body", ["The players were running", None, "کھلاڑیوں نے میدان میں", "", "Die Spieler und die Häuser"]
    )
    expected = pl.Series("body", ["player run", None, "کھلاڑی میدان", "", "spiel haus"])
    assert clean_text(texts, PAPER_CLEANING[2]).equals(expected, check_names=True)


@pytest.mark.parametrize("texts", [[], [None], [""], ["..."]])
def test_nothing_to_clean(texts):
    assert len(clean_text(pl.Series(texts, dtype=pl.String), PAPER_CLEANING[2])) == len(texts)


def test_a_language_without_stems_is_named(caplog):
    assert "北京" in cleaned("北京今天下雨", roots="stems")
    assert "no stems for 'zh'" in caplog.text


@pytest.mark.parametrize(
    "family",
    [
        "منتظم منتظمین",
        "حملہ حملے حملوں",
        "رہنما رہنماؤں",
        "الزام الزامات",
        "کرنا کیا کرتے کریں",
        "جانا جائے گئی",
        "بات باتیں",
        "ملاقات ملاقاتوں",
    ],
)
def test_urdu_forms_share_a_stem(family):
    assert set(map(stem_urdu, family.split())) == {family.split()[0]}
