"""White space and invisible characters change no result."""

import random
import re

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import khabar
from khabar.analysis.documents import Documents
from khabar.corpus.sample import format_1_keys, text_keys
from khabar.text.invisible import as_seen
from khabar.text.tokeniser import split_words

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


def respaced(text, inside, dice):
    """Write the text as some other program might have: with other spaces, line ends and invisible characters."""
    spaces = [" ", "  ", "\u00a0", "\t", " \u200b", "\u200c ", "\u200f "]
    text = re.sub(r"(?<=\w)(?=\w)", lambda _: inside * (dice.random() < 0.05), text)
    text = re.sub(" ", lambda _: dice.choice(spaces), text)
    return "\ufeff" + text.replace("\n", " \r\n") + " \r\n"


def messy_copy(articles, seed):
    dice = random.Random(seed)
    marks = dice.choices("\u200b\u200c\u200d\u200f\u2060\ufeff\u00ad", k=len(articles))
    return articles.with_columns(
        pl.Series(name, [respaced(text, mark, dice) for text, mark in zip(articles[name], marks, strict=True)])
        for name in ("title", "text")
    )


def terms_of(texts):
    words = split_words(pl.repeat("", len(texts), eager=True), texts)
    return words.terms.gather(words.term_ids).to_list()


@pytest.mark.parametrize("language", ["urdu", "english"])
@given(seed=st.integers(0, 10_000))
def test_a_respaced_article_reads_the_same(urdu, english, language, seed):
    articles = {"urdu": urdu, "english": english}[language]
    clean = articles.sample(1, seed=seed)
    messy = messy_copy(clean, seed)
    assert as_seen(messy["title", "text"]).equals(as_seen(clean["title", "text"]))
    assert terms_of(messy["text"]) == terms_of(clean["text"])


@pytest.mark.parametrize(("language", "mark"), [("urdu", "\u200b"), ("urdu", "\u200c"), ("english", "\u200b")])
@pytest.mark.parametrize("share", [0.2, 1])
def test_a_zero_width_character_in_place_of_spaces_parts_the_words(request, language, mark, share):
    dice = random.Random(0)
    texts = request.getfixturevalue(language)["text"]
    messy = [re.sub(" ", lambda _: mark if dice.random() < share else " ", text) for text in texts]
    assert terms_of(pl.Series(messy)) == terms_of(texts)


def test_a_persian_word_keeps_its_non_joiner():
    words = split_words(pl.Series([""]), pl.Series(["کتاب\u200cها"]))
    assert words.spellings.to_list() == ["کتاب\u200cها"]


@pytest.mark.parametrize("columns", [["title"], ["title", "text"]])
def test_respaced_articles_have_the_same_topics_and_stories(urdu, english, columns):
    clean = pl.concat([urdu, english]).select("title", "text", "date")
    messy = messy_copy(clean, seed=0)
    tables = [khabar.digest(articles.select(*columns, "date")).articles for articles in (clean, messy)]
    results = ["topic", "topic_name", "subtopic", "story"]
    assert tables[0].select(results).equals(tables[1].select(results))


def test_boilerplate_is_cut_whatever_invisible_characters_it_has(english):
    bar = "Share this story on social media or send it to a friend by email. "
    clean = english.with_columns(text=bar + pl.col("text"))
    analyser = Documents.fit(clean).analyser
    assert (
        Documents(messy_copy(clean, seed=0), analyser)
        .without_boilerplate()
        .equals(Documents(clean, analyser).without_boilerplate())
    )
