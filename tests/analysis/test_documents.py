"""An article's analysis is the same in any slice, and points back to the article's own characters."""

import numpy as np
import polars as pl
import regex
from hypothesis import given
from hypothesis import strategies as st

from khabar.analysis import documents as module
from khabar.analysis.documents import Documents
from khabar.text.tokeniser import split_words

PARTS = ["Rain", "بارش", "l'état", "东京下雨", "12", "😀", " ", "  ", "\n", "\r\n", "\xa0", "۔", "(", "<b>", "&amp;"]
PARTS += ["\u00ad", "\u200e", "https://a.example/b ", '<a href="c d">']
TEXTS = st.lists(st.lists(st.sampled_from(PARTS), max_size=12).map("".join), min_size=1, max_size=4)


def described(documents):
    words = documents.words
    spellings = words.spellings.gather(words.spelling_ids).to_list()
    terms = words.terms.gather(words.term_ids).to_list()
    arrays = words.rows, words.starts, words.sizes, words.after_break, words.run_hashes(2), documents.languages
    return [spellings, terms, *(array.tolist() for array in arrays)]


@given(TEXTS)
def test_each_word_stands_at_its_offset(texts):
    words = split_words(pl.Series(texts[::-1]), pl.Series(texts))
    fields = [field for pair in zip(texts[::-1], texts, strict=True) for field in pair]
    spans = zip(words.fields.tolist(), words.starts.tolist(), words.sizes.tolist(), strict=True)
    written = [regex.sub(r"\p{Cf}", "", fields[field][start : start + size]) for field, start, size in spans]
    assert written == words.spellings.gather(words.spelling_ids).to_list()


def test_a_slice_equals_the_same_articles_analysed_alone(english, urdu):
    articles = pl.concat([english, urdu]).with_columns(text="Share this story with a friend by mail. " + pl.col("text"))
    documents = Documents.fit(articles)
    rows = np.array([100, 3, 3, 80])
    assert documents.is_boilerplate.any()
    assert described(documents.take(rows)) == described(Documents(articles[rows], documents.analyser))


def test_the_size_of_a_chunk_changes_nothing(english, urdu, monkeypatch):
    articles = pl.concat([english, urdu])
    whole = described(Documents.fit(articles))
    monkeypatch.setattr(module, "TOKENISED_ROWS", 17)
    monkeypatch.setattr(module, "CHUNK_ROWS", 11)
    assert described(Documents.fit(articles)) == whole
