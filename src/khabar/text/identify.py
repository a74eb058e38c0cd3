"""The language of each text, from py3langid's model run over all the texts at once, and from Roman Urdu's words."""

from collections.abc import Mapping

import numpy as np
import polars as pl
import scipy.sparse as sp

from khabar.text.invisible import as_seen
from khabar.text.language_model import language_tables
from khabar.text.languages.stopwords import ROMAN_URDU, stop_words
from khabar.text.normalise import in_urdu_letters, tidy
from khabar.text.tuning import LANGUAGE
from khabar.text.words import renumbered, running_total
from khabar.types import Floats, Languages

BATCH = 5000
NO_LANGUAGE = "zxx"  # the code of random letters


def language_odds(texts: pl.Series) -> Floats:
    """Give each text log odds for each language, scaled to be comparable between long and short texts."""
    return np.vstack([_batch_odds(texts.slice(start, BATCH)) for start in range(0, len(texts), BATCH)])


def language_shares(odds: Floats) -> dict[str, float]:
    """Find the mix of languages under which the texts are likeliest, as a share for each code, commonest first."""
    likelihoods = np.exp(odds - odds.max(axis=1, keepdims=True))
    likelihoods[likelihoods < 1e-25] = 0  # they change no sum, and arithmetic on the smallest floats is very slow
    shares = np.ones(odds.shape[1], np.float32)
    for _ in range(10):
        shares = shares * (likelihoods / (likelihoods @ shares)[:, None]).mean(axis=0) + 1e-9
    return ranked_shares(pl.Series(_codes()[(likelihoods * shares).argmax(axis=1)]))


def ranked_shares(languages: pl.Series) -> dict[str, float]:
    """Give each code its share of these texts, commonest first. Codes that tie go in alphabetical order."""
    shares = languages.alias("language").value_counts(normalize=True, name="share")
    return dict(shares.sort("share", "language", descending=[True, False]).rows())


def likeliest_languages(odds: Floats, shares: Mapping[str, float]) -> Languages:
    """Give each text an ISO 639 code. A headline alone is weak evidence, so the corpus's mix breaks near ties."""
    prior = np.log([shares.get(code, 0) + LANGUAGE.unseen_share for code in _codes()])
    return _codes()[(odds + prior).argmax(axis=1)]


def _codes() -> Languages:
    return np.append(language_tables()["classes"], ROMAN_URDU)


def _batch_odds(texts: pl.Series) -> Floats:
    seen = as_seen(texts.to_frame("text")).to_series()
    heads = in_urdu_letters(tidy(seen.str.head(LANGUAGE.head_bytes))).str.to_lowercase()
    odds = _model_odds(heads.cast(pl.Binary).to_list())
    return np.column_stack([odds, _roman_urdu_odds(heads, odds)])


def _roman_urdu_odds(heads: pl.Series, odds: Floats) -> Floats:
    """Start from the odds of a language that fits only by chance, and add to them for each function word.

    A long word adds more, since other languages have many of the short ones.
    """
    is_latin = (heads.str.len_bytes() < LANGUAGE.latin_bytes * heads.str.len_chars()).to_numpy()
    latin_heads = heads.filter(is_latin)
    latin_odds = odds[is_latin]
    letters = _roman_urdu_letters(latin_heads, _codes()[latin_odds.argmax(axis=1)])
    by_chance = np.partition(latin_odds, -LANGUAGE.kin - 1, axis=1)[:, -LANGUAGE.kin - 1]
    roman_odds = odds.min(axis=1)
    roman_odds[is_latin] = by_chance + LANGUAGE.letter_odds * letters / np.sqrt(latin_heads.str.len_bytes().to_numpy())
    return roman_odds


def _roman_urdu_letters(heads: pl.Series, rivals: Languages) -> Floats:
    """Count the letters of each text's Roman Urdu function words, but for those that its rival language has too."""
    function_words = list(stop_words(ROMAN_URDU) - stop_words("en"))
    words = heads.str.extract_all(r"\w+(?:['’-]\w+)*").to_frame("word").with_row_index("row").explode("word")
    letters = np.zeros(len(heads), np.float32)
    for row, word in words.filter(pl.col("word").is_in(function_words)).unique().iter_rows():
        if word not in stop_words(rivals[row]):
            letters[row] += len(word)
    return letters


def _model_odds(heads: list[bytes]) -> Floats:
    """Step the model's own byte automaton for every text together, which is twenty times faster than text by text."""
    model = language_tables()
    letters = np.array(heads, f"S{LANGUAGE.head_bytes}").view(np.uint8).reshape(len(heads), -1)
    first_moves = model["nextmove_row"].astype(np.int32) * 256
    states = np.zeros(len(heads), np.uint32)
    features = np.empty(letters.shape, np.int32)
    for offset in range(LANGUAGE.head_bytes):
        states = model["nextmove"].take(first_moves.take(states) + letters[:, offset])
        features[:, offset] = model["out_feat"].take(states)
    is_seen = (features >= 0) & (letters > 0)
    used, columns = renumbered(features[is_seen], len(model["ptc"]))
    ones = np.ones(len(columns), np.float32)
    counts = sp.csr_array((ones, columns, running_total(is_seen.sum(axis=1))), (len(heads), len(used)))
    scores = counts.tocsc().log1p() @ model["ptc"][used].astype(np.float32)  # by columns, repeats sum quickly
    return scores / np.sqrt(np.maximum(1, (letters > 0).sum(axis=1, keepdims=True, dtype=np.float32)))
