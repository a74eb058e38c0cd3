"""The language of each text, from py3langid's model run over all the texts at once."""

from collections.abc import Mapping

import numpy as np
import polars as pl
import scipy.sparse as sp
from numpy.typing import NDArray

from khabar.text.language_model import language_model
from khabar.text.normalise import in_urdu_letters, tidy
from khabar.types import Floats

HEAD_BYTES = 320
BATCH = 4096
# A language that the corpus has not shown needs this much better odds than its main one.
UNSEEN_SHARE = 1e-4


def language_odds(texts: pl.Series) -> Floats:
    """Texts by the model's languages: log odds, scaled to be comparable between long and short texts."""
    heads = in_urdu_letters(tidy(texts.str.head(HEAD_BYTES))).str.to_lowercase().cast(pl.Binary)
    return np.vstack([_odds(heads.slice(start, BATCH).to_list()) for start in range(0, len(heads), BATCH)])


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
    return language_model().result()["classes"]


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
