"""A trained summariser, saved as JSON and safetensors."""

import json
from dataclasses import dataclass
from hashlib import sha256
from importlib import import_module
from os import PathLike
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import polars as pl
import safetensors.numpy

from khabar.corpus.output.write import atomic_path
from khabar.errors import InputError, ModelError
from khabar.paths import user_path
from khabar.summaries.features import sentence_features
from khabar.summaries.learners import Rows, Weights
from khabar.summaries.options import LEARNERS
from khabar.summaries.sentences import Sentences
from khabar.text.crf import Crf
from khabar.text.tagging import CrfTagger
from khabar.types import Flags, Ints

FORMAT = 1
SETTINGS = "summarizer.json"
WEIGHTS = "summarizer.safetensors"
FARTHEST = 5  # deviations from the mean: an article unlike those of the training must not saturate the model


@dataclass(frozen=True)
class Summarizer:
    """A trained summariser.

    Attributes:
        method: The name of its learner, such as "random-forest".
        features: The names of the features that it reads.
        weights: The learner's arrays, the features' `mean` and `deviation`, and any trained `tagger`.
    """

    method: str
    features: list[str]
    weights: Weights

    def score(self, sentences: Sentences) -> np.ndarray:
        """Give each sentence its chance of being chosen."""
        tagger = CrfTagger(Crf(self.weights["tagger"].tobytes())) if "tagger" in self.weights else None
        return self.score_features(sentence_features(sentences, tagger), sentences.groups)

    def score_features(self, features: pl.DataFrame, groups: Ints) -> np.ndarray:
        """Give each row of `sentence_features` its chance of being chosen."""
        return learner(self.method).predict(self.weights, self.rows(features, groups, np.zeros(len(groups), bool)))

    def rows(self, features: pl.DataFrame, groups: Ints, labels: Flags) -> Rows:
        """Scale the features as they were scaled in training."""
        scaled = (features.select(self.features).to_numpy() - self.weights["mean"]) / self.weights["deviation"]
        return Rows(np.clip(scaled, -FARTHEST, FARTHEST).astype(np.float32), groups, labels)

    def save(self, folder: Path, **about: Any) -> None:
        """Write the model, with what is said `about` it. Both files are whole before either replaces an older one."""
        weights = safetensors.numpy.save({name: np.ascontiguousarray(array) for name, array in self.weights.items()})
        head = {"format": FORMAT, "method": self.method, "features": self.features}
        with atomic_path(folder / SETTINGS) as settings_draft, atomic_path(folder / WEIGHTS) as weights_draft:
            settings_draft.write_text(json.dumps(head | {"checksum": _checksum(head, weights)} | about, indent=1))
            weights_draft.write_bytes(weights)


def learner(method: str) -> ModuleType:
    """Import the module that has the method's `fit` and `predict`."""
    if method not in LEARNERS:
        raise InputError(f"Cannot train {method!r}: give --method {', '.join(LEARNERS)}.")
    return import_module(f"khabar.summaries.learners.{LEARNERS[method]}")


def load_summarizer(folder: str | PathLike[str]) -> Summarizer:
    """Read the folder that `Summarizer.save` wrote, or raise a `ModelError`."""
    path = user_path(folder)
    way_out = "give --model a folder made by `khabar train summarizer`"
    try:
        saved = json.loads((path / SETTINGS).read_bytes())
        if saved["format"] > FORMAT:
            raise ModelError(f"{folder} has format {saved['format']}, and this khabar reads {FORMAT}: upgrade khabar.")
        weights = (path / WEIGHTS).read_bytes()
        if _checksum(saved, weights) != saved["checksum"]:
            raise ValueError("checksum")
        return Summarizer(saved["method"], saved["features"], safetensors.numpy.load(weights))
    except OSError as error:
        raise ModelError(f"{folder} holds no summariser ({error.strerror}): {way_out}.") from error
    except (ValueError, KeyError, TypeError, safetensors.SafetensorError) as error:
        raise ModelError(f"{folder} is damaged or was changed by hand: {way_out}.") from error


def _checksum(saved: dict[str, Any], weights: bytes) -> str:
    return sha256(json.dumps([saved["method"], saved["features"]]).encode() + weights).hexdigest()
