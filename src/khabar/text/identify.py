"""The language of each text, from py3langid's model run over all the texts at once, and from Roman Urdu's words."""

from collections.abc import Mapping

import numpy as np
import polars as pl
import scipy.sparse as sp
from numpy.typing import NDArray

from khabar.text.invisible import as_seen
from khabar.text.language_model import language_model
from khabar.text.normalise import in_urdu_letters, tidy
from khabar.text.stopwords import ROMAN_URDU, stop_words
from khabar.types import Floats

HEAD_BYTES = 320
BATCH = 4096
# A language that the corpus has not shown needs this much better odds than its main one.
UNSEEN_SHARE = 1e-4
NO_LANGUAGE = "zxx"  # the code of random letters
# The model fits Roman Urdu to many languages about equally, and a language that it knows to that one and its kin.
KIN = 3
LATIN_BYTES = 1.2  # for each character: a plain Latin letter takes one, and a letter of another script two or more
LETTER_ODDS = 7.0  # the log odds for Roman Urdu that each letter of one of its function words adds


def language_odds(texts: pl.Series) -> Floats:
    """Texts by the model's languages: log odds, scaled to be comparable between long and short texts."""
    return np.vstack([_batch_odds(texts.slice(start, BATCH)) for start in range(0, len(texts), BATCH)])


def language_shares(odds: Floats) -> dict[str, float]:
    """The corpus's mix of languages, commonest first: the mix under which its texts are likeliest."""
    likelihoods = np.exp(odds - odds.max(axis=1, keepdims=True))
    shares = np.ones(odds.shape[1], np.float32)
    for _ in range(10):
        shares = shares * (likelihoods / (likelihoods @ shares)[:, None]).mean(axis=0) + 1e-9
    winners = pl.Series("language", _codes()[(likelihoods * shares).argmax(axis=1)])
    ranked = winners.value_counts(normalize=True, name="share").sort("share", "language", descending=[True, False])
    return dict(ranked.rows())


def likeliest_languages(odds: Floats, shares: Mapping[str, float]) -> NDArray[np.str_]:
    """An ISO 639 code for each text. A headline alone is weak evidence, so the corpus's mix breaks near ties."""
    prior = np.log([shares.get(code, 0) + UNSEEN_SHARE for code in _codes()])
    return _codes()[(odds + prior).argmax(axis=1)]


def _codes() -> NDArray[np.str_]:
    return np.append(language_model().result()["classes"], ROMAN_URDU)


def _batch_odds(texts: pl.Series) -> Floats:
    seen = as_seen(texts.to_frame("text")).to_series()
    heads = in_urdu_letters(tidy(seen.str.head(HEAD_BYTES))).str.to_lowercase()
    odds = _odds(heads.cast(pl.Binary).to_list())
    return np.column_stack([odds, _roman_urdu_odds(heads, odds)])


def _roman_urdu_odds(heads: pl.Series, odds: Floats) -> Floats:
    """Start from the odds of a language that fits only by chance, and add to them for each function word.

    A long word adds more, since other languages have many of the short ones.
    """
    is_latin = (heads.str.len_bytes() < LATIN_BYTES * heads.str.len_chars()).to_numpy()
    latin_heads = heads.filter(is_latin)
    latin_odds = odds[is_latin]
    letters = _roman_urdu_letters(latin_heads, _codes()[latin_odds.argmax(axis=1)])
    by_chance = np.partition(latin_odds, -KIN - 1, axis=1)[:, -KIN - 1]
    found = odds.min(axis=1)
    found[is_latin] = by_chance + LETTER_ODDS * letters / np.sqrt(latin_heads.str.len_bytes().to_numpy())
    return found


def _roman_urdu_letters(heads: pl.Series, rivals: NDArray[np.str_]) -> Floats:
    """Count the letters of each text's Roman Urdu function words, but for those that its rival language has too."""
    function_words = list(stop_words(ROMAN_URDU) - stop_words("en"))
    words = heads.str.extract_all(r"\w+(?:['’-]\w+)*").to_frame("word").with_row_index("row").explode("word")
    letters = np.zeros(len(heads), np.float32)
    for row, word in words.filter(pl.col("word").is_in(function_words)).unique().iter_rows():
        if word not in stop_words(rivals[row]):
            letters[row] += len(word)
    return letters


def _odds(heads: list[bytes]) -> Floats:
    """The model's own byte automaton, stepped for every text together: twenty times faster than text by text."""
    model = language_model().result()
    moves, row_of, feature_of = model["nextmove"], model["nextmove_row"], model["out_feat"]
    letters = np.array(heads, f"S{HEAD_BYTES}").view(np.uint8).reshape(len(heads), HEAD_BYTES)
    states, features = np.zeros(len(heads), np.int64), np.empty(letters.shape, np.int32)
    for place in range(HEAD_BYTES):
        states = moves[(row_of[states].astype(np.int64) << 8) + letters[:, place]]
        features[:, place] = feature_of[states]
    rows, places = np.nonzero((features >= 0) & (letters > 0))
    seen = features[rows, places]
    counts = sp.csc_array((np.ones(len(rows), np.float32), (rows, seen)), (len(heads), len(model["ptc"]))).log1p()
    used = np.flatnonzero(np.diff(counts.indptr))
    scores = counts[:, used].tocsr() @ model["ptc"][used].astype(np.float32)
    return scores / np.sqrt(np.maximum(1, (letters > 0).sum(axis=1, keepdims=True, dtype=np.float32)))
