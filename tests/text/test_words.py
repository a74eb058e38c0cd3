import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from khabar.text.copies import copy_groups, signatures
from khabar.text.languages.stopwords import stop_words
from khabar.text.normalise import fold, tidy
from khabar.text.tokeniser import split_words

AWKWARD = st.text(
    st.sampled_from("اآيیئۓےهہۂةۃأءٕ\u0653\u0654\u064e\u0670ـ\u200c\u200d\u200bﷺﻻiIİßΣё\u0301\u0307\u0308 .'’")
)


def words_of(*texts):
    return split_words(pl.Series([""] * len(texts), dtype=pl.String), pl.Series(texts, dtype=pl.String))


def terms_of(text):
    words = words_of(text)
    return words.terms.gather(words.term_ids).to_list()


@pytest.mark.parametrize(
    "spellings",
    [
        ["پاكستاني", "پاکستانی", "ﭘﺎﮐﺴﺘﺎﻧﯽ", "پاکســتانی", "\u200fپاکستانی"],
        ["زکوٰة", "زکوٰۃ", "زکوۃ"],
        ["اُردُو", "اردو"],
        ["گئے", "گۓ", "گی\u0654ے"],
        ["۲۰۲۴", "٢٠٢٤", "2024"],
        ["Pakistan's", "PAKISTAN’S", "pakistan"],
        ["l'économie", "e\u0301conomie"],
    ],
)
def test_ways_to_write_a_word_are_one_term(spellings):
    terms = terms_of(" ".join(spellings))
    assert len(terms) == len(spellings)
    assert len(set(terms)) == 1


@pytest.mark.parametrize("pair", ["آم ام", "کھا کہا", "لڑکے لڑکی", "कम काम"])
def test_different_words_stay_different(pair):
    assert len(set(terms_of(pair))) == 2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("بارش،سیلاب۔کیوں؟", ["بارش", "سیلاب", "کیوں"]),
        ("हिन्दी समाचार।", ["हिन्दी", "समाचार"]),
        ("தமிழ் செய்திகள்", ["தமிழ்", "செய்திகள்"]),
        ("中国经济增长。", ["中国", "经济", "增长"]),
        ("東京の天気", ["東京", "の", "天気"]),
        ("รัฐบาลประกาศนโยบาย", ["รัฐบาล", "ประกาศ", "นโยบาย"]),
        ("see https://a.example/x?y=1 or desk@a.example now", ["see", "or", "now"]),
        ("... 🙂", []),
    ],
)
def test_words_are_whole(text, expected):
    assert terms_of(text) == expected


@given(st.text() | AWKWARD)
def test_normalising_twice_equals_normalising_once(text):
    for normalise in (tidy, fold):
        once = normalise(pl.Series([text]))
        assert normalise(once).equals(once)


@given(st.lists(st.text() | AWKWARD, min_size=1, max_size=5))
def test_an_article_has_the_same_words_alone_or_with_others(texts):
    together = words_of(*texts)
    for row, text in enumerate(texts):
        taken = together.take(np.array([row]))
        alone = words_of(text)
        assert taken.terms.gather(taken.term_ids).to_list() == terms_of(text)
        assert np.array_equal(taken.run_hashes(2), alone.run_hashes(2))


@given(st.lists(st.text("ab ."), min_size=1, max_size=6), st.lists(st.integers(0, 5), max_size=8))
def test_articles_may_be_taken_in_any_order_and_more_than_once(texts, numbers):
    rows = np.array(numbers, int) % len(texts)
    taken = words_of(*texts).take(rows)
    alone = words_of(*(texts[row] for row in rows))
    assert taken.terms.gather(taken.term_ids).to_list() == alone.terms.gather(alone.term_ids).to_list()
    for name in ("starts", "after_break", "field_starts"):
        assert np.array_equal(getattr(taken, name), getattr(alone, name))
    assert taken.sums(taken.sizes).tolist() == [sum(map(str.isalpha, texts[row])) for row in rows]


@pytest.mark.parametrize("length", [1, 2, 8])
def test_a_run_has_one_hash_however_many_others_are_hashed_with_it(english, length):
    words = words_of(*english["text"].to_list() * 12, "Two words", "", "One")
    starts = np.arange(len(words.term_ids))
    assert len(starts) > 50_000
    assert np.array_equal(words.run_hashes_at(starts, length), words.run_hashes(length))


def test_urdu_stop_words_are_the_commonest_words_and_no_subjects(urdu):
    words = words_of(*urdu["text"])
    commonest = words.terms.gather(np.argsort(-np.bincount(words.term_ids))[:15])
    assert set(commonest) <= stop_words("ur")
    assert stop_words("ur").isdisjoint(["کرکٹ", "حکومت", "بارش", "قیمت"])


def test_copies_are_found_and_other_reports_of_the_event_are_not(english):
    texts = english.filter(pl.col("event") == "rate-cut")["text"].to_list()
    groups = copy_groups(signatures(words_of(*texts, "KARACHI (Wire) - " + texts[1][:-120])))
    assert groups.tolist() == [*range(len(texts)), 1]


def test_a_word_folds_alike_whether_or_not_it_is_plain_already():
    letters = pl.Series([chr(code) for code in [*range(0x21, 0x7F), *range(0x600, 0x700)]])
    words = letters + letters.reverse() + letters.shuffle(seed=0)
    assert fold(letters).equals(fold(letters + " "))
    assert fold(words).equals(fold(words + " "))
    assert fold(letters + letters).equals(fold(letters + letters + " "))
