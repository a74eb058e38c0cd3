"""The way from a method's name, or a trained model's folder, to the method."""

from collections.abc import Callable
from importlib import import_module
from os import PathLike

import numpy as np

from khabar.errors import InputError
from khabar.extras import require
from khabar.summaries.groups import Method
from khabar.summaries.options import DEFAULT_METHOD, LEARNERS, SCORERS
from khabar.summaries.overlap import ExpectedOverlap
from khabar.summaries.selection import Scores
from khabar.summaries.sentences import Sentences


def find_method(name: str | None = None, model: str | PathLike[str] | None = None) -> Method:
    """Find the method that `--method` and `--model` ask for. With neither, it is the default."""
    if model is None and name in (None, DEFAULT_METHOD):
        return ExpectedOverlap
    score = find_scorer(name, model)
    return lambda sentences, length: Scores(score(sentences))


def find_scorer(name: str | None, model: str | PathLike[str] | None = None) -> Callable[[Sentences], np.ndarray]:
    """Find the function that gives each sentence a score: the higher, the sooner it is taken."""
    if model is not None:
        from khabar.summaries.model import load_summarizer

        loaded = load_summarizer(model)
        if name not in (None, loaded.method):
            raise InputError(f"{model} is a {loaded.method} model, not {name}: leave out --method or --model.")
        return loaded.score
    if name in LEARNERS:
        raise InputError(f"{name} must be trained: run `khabar train summarizer --method {name}`, then give --model.")
    if name not in SCORERS:
        raise InputError(f"Unknown method {name!r}: give --method {', '.join([DEFAULT_METHOD, *SCORERS])}.")
    if name == "word2vec":  # now, and not after the input is read and segmented
        require("classic", "Word2Vec", "gensim")
    module, _, function = SCORERS[name].partition(":")
    return getattr(import_module(f"{__name__}.{module}"), function or "score")
