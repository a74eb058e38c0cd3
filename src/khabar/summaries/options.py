"""How long a summary is, and the names of the methods. It imports nothing heavy, so that `--help` stays fast."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from khabar.errors import InputError

DEFAULT_SENTENCES = 3
DEFAULT_METHOD = "overlap"
DEFAULT_LEARNER = "random-forest"
# Each name's module under `methods`, which has `score(sentences)`. A function of another name follows a colon.
SCORERS = {
    "lead": "study:lead",
    "tfidf": "study:tfidf",
    "bow": "study:bag_of_words",
    "textrank": "study:textrank",
    "word2vec": "study:word2vec",
    "sentence-weight": "study:sentence_weight",
    "hybrid": "study:hybrid",
}
# Each name's module under `learners`, which has `fit` and `predict`.
LEARNERS = {
    "logistic": "logistic",
    "svm": "svm",
    "naive-bayes": "naive_bayes",
    "random-forest": "random_forest",
    "perceptron": "perceptron",
    **dict.fromkeys(["cnn-gru", "cnn-lstm", "cnn-gru-article", "cnn-lstm-article"], "network"),
}
RANKINGS = ("information-gain", "gain-ratio", "symmetrical-uncertainty", "correlation")


@dataclass(frozen=True)
class Length:
    """How long a summary is. Give one of the attributes, or none for three sentences.

    Attributes:
        ratio: The share of the body's words, above 0 and up to 1.
        words: The number of words to come nearest to.
        sentences: The number of sentences.
    """

    ratio: float | None = None
    words: int | None = None
    sentences: int | None = None

    def __post_init__(self) -> None:
        given = {name: value for name, value in vars(self).items() if value is not None}
        if len(given) > 1:
            raise InputError(f"A summary has one length: give only one of --{' and --'.join(given)}.")
        for name, value in given.items():
            if name == "ratio" and not (isinstance(value, Real) and 0 < float(value) <= 1):
                raise InputError(f"Cannot keep {value!r} of a text: give --ratio above 0 and up to 1, such as 0.2.")
            if name != "ratio" and not (isinstance(value, Integral) and int(value) > 0):
                raise InputError(f"A summary cannot have {value!r} {name}: give --{name} a whole number from 1.")

    @property
    def in_sentences(self) -> bool:
        """Whether the length is counted in sentences, and not in words."""
        return self.ratio is None and self.words is None

    def budget(self, body_words: Any) -> Any:
        """Give the length for a body of so many words, or for an array of such, in the unit of `in_sentences`."""
        return self.ratio * body_words if self.ratio else self.words or self.sentences or DEFAULT_SENTENCES
