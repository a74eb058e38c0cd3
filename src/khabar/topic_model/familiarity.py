"""Which articles a model knows enough about to place. For the rest, the best score would be a tie or an accident."""

import numpy as np

from khabar.analysis.documents import Documents
from khabar.embed.choice import EncoderChoice
from khabar.topic_model.space import Features, Space
from khabar.types import Flags, Floats

# Of a foreign text's words. Names and numbers give fewer; a text that was only mistaken for foreign has more.
FOREIGN_WORDS = 0.5
KNOWN_PIECES = 0.2  # of the parts of a text's words. Random letters match fewer, and new forms of known words more


def are_familiar(texts: Documents, space: Space, features: Features, topics: int | None = None) -> Flags:
    """Flag the articles that are in words which the model knows, or that its encoder can read."""
    has_meaning = features.meaning.any(axis=1)
    has_evidence = has_meaning | (np.diff(features.words.indptr) > 0)
    if not space.tfidfs or not len(space.tfidfs[0].columns):  # there is no vocabulary to judge by
        return has_evidence | (topics == 1)

    is_readable = _are_in_known_words(texts, space)
    if isinstance(space.encoder, EncoderChoice) and space.encoder.languages is not None:
        # An encoder gives random letters a vector too, so a text must show that it is in a language.
        is_readable |= has_meaning & (_share(texts, texts.is_own_stop_word) > 0)
    else:
        is_readable |= has_meaning  # the user chose these vectors
    return is_readable & (has_evidence | (topics == 1))


def _are_in_known_words(texts: Documents, space: Space) -> Flags:
    whole, *parts = (tfidf.known_shares(texts)[texts.words.term_ids] for tfidf in space.tfidfs)
    is_stop_word = texts.is_stop_term[texts.words.term_ids]
    # A foreign language's grammar is no sign of a subject, even where a few strays put it in the vocabulary.
    is_known = is_stop_word | ((whole > 0) & ~texts.is_own_stop_word)
    known_share = _share(texts, is_known)
    is_worded = known_share > 0
    for pieces in parts:
        is_worded |= _share(texts, pieces) >= KNOWN_PIECES
    return np.where(texts.is_foreign, known_share > FOREIGN_WORDS, is_worded)


def _share(texts: Documents, values: Flags | Floats) -> Floats:
    """Average a value over each article's words, leaving out the numbers."""
    words = texts.words
    is_word = words.terms.str.contains(r"\p{L}").to_numpy()[words.term_ids]
    rows = words.rows
    return np.bincount(rows, values * is_word, len(texts)) / np.bincount(rows, is_word, len(texts)).clip(1)
