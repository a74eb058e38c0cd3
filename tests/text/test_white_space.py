"""White space and invisible characters change no result."""

import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from khabar.corpus.sample import format_1_keys, text_keys

UNSEEN = " \t\r\n\u00a0\u2009\u3000\u200b\u200c\u200d\u200e\u200f\u202b\u2060\ufeff\u00ad"


def articles_of(*pairs):
    return pl.DataFrame(pairs, ["title", "text"], orient="row")


@given(st.lists(st.tuples(st.sampled_from("بارش rain 14۔"), st.text(UNSEEN, max_size=2)), min_size=1))
def test_a_key_depends_on_the_visible_characters_alone(letters):
    clean = "".join(letter for letter, _ in letters)
    messy = "".join(letter + unseen for letter, unseen in letters)
    assert text_keys(articles_of((clean, clean), (messy, clean), (clean, messy))).n_unique() == 1


def test_texts_that_read_differently_have_different_keys():
    articles = articles_of(("", "14 dead"), ("", "41 dead"), ("14", "dead"), ("14 dead", ""), ("", "14 Dead"))
    assert text_keys(articles).n_unique() == len(articles)


def test_format_1_keys_are_those_that_were_stored():
    assert format_1_keys(articles_of(("Rain ", "بارش ہوئی۔\r\n"))).to_list() == [-4092034075964517118]
