"""A linear-chain CRF, and the one file that holds it: a ZIP of `model.json` and CRFsuite's weights."""

import json
import lzma
import tempfile
import threading
import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from khabar.errors import ModelError
from khabar.paths import user_path
from khabar.progress import task

Features = list[list[str]]  # the attributes of each item of a sequence

FORMAT = 1  # raise it whenever the features change: weights mean nothing without them
_ABOUT = "model.json"
_WEIGHTS = "weights.crfsuite"
_MOST_BYTES = 1 << 29
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, KeyError, TypeError, ValueError)


def _crfsuite() -> Any:
    """Import CRFsuite on first use. It has no wheel for Intel Macs, so khabar is installed there without it."""
    try:
        import pycrfsuite
    except ImportError as error:
        advice = "run pip install python-crfsuite (on an Intel Mac, after xcode-select --install)"
        raise ModelError(f"A segmenter or a trained tagger needs python-crfsuite: {advice}.") from error
    return pycrfsuite


class Crf:
    def __init__(self, weights: bytes) -> None:
        self.weights = weights  # CRFsuite reads these bytes in place, so they must live as long as it does
        self._decoder = _crfsuite().Tagger()
        self._decoder.open_inmemory(weights)
        self._lock = threading.Lock()  # the decoder keeps the last sequence

    def __reduce__(self) -> tuple[type, tuple[bytes]]:
        return Crf, (self.weights,)

    def label(self, features: Features) -> list[tuple[str, float]]:
        """Find the likeliest sequence of labels, each with its marginal probability."""
        with self._lock:
            labels = self._decoder.tag(features) if features else []
            return [(label, self._decoder.marginal(label, position)) for position, label in enumerate(labels)]


def fit_crf(examples: Iterable[tuple[Features, list[str]]], l1: float, l2: float, rounds: int) -> Crf:
    """Train a CRF by L-BFGS.

    Args:
        examples: Each sequence's features, with a label for each of its items.
        l1: The strength of the penalty that drops features.
        l2: The strength of the penalty that shrinks their weights.
        rounds: The most iterations.
    """
    base_trainer: Any = _crfsuite().BaseTrainer
    with task("Training", rounds) as advance, tempfile.TemporaryDirectory(prefix="khabar-") as folder:

        class Trainer(base_trainer):
            def message(self, message: str) -> None:
                advance(message.count("Iteration #"))

        trainer = Trainer("lbfgs", {"c1": l1, "c2": l2, "max_iterations": rounds, "feature.possible_transitions": 1})
        for features, labels in examples:
            trainer.append(features, labels)
        trainer.train(str(Path(folder, _WEIGHTS)))
        return Crf(Path(folder, _WEIGHTS).read_bytes())


@dataclass(frozen=True)
class ModelFile:
    """Where a tagger or a segmenter is kept. Each kind has its own name, so that one folder can hold both."""

    path: Path
    kind: str

    @classmethod
    def inside(cls, folder: str | Path, kind: str) -> "ModelFile":
        """Name the file that a model of this kind has in a folder."""
        return cls(user_path(folder) / f"{kind}.zip", kind)

    @classmethod
    def find(cls, path: str | Path, kind: str) -> "ModelFile":
        """Take a path that is either the file itself or its folder."""
        given = user_path(path)
        return cls(given, kind) if given.is_file() else cls.inside(given, kind)

    def write(self, crf: Crf, **about: Any) -> None:
        """Save the CRF, with whatever else the keywords give for `model.json`."""
        about = {"format": FORMAT, "kind": self.kind, "checksum": zlib.crc32(crf.weights), **about}
        with zipfile.ZipFile(self.path, "w") as archive:
            for name, content in ((_ABOUT, json.dumps(about).encode()), (_WEIGHTS, crf.weights)):
                archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)  # undated, so repeatable

    def read(self) -> tuple[Crf, dict[str, Any]]:
        """Load the CRF and the contents of `model.json`, or raise a `ModelError` that says what to do.

        CRFsuite trusts every offset in its file, so only the very bytes that it wrote may reach it.
        """
        try:
            with zipfile.ZipFile(self.path) as archive:
                if sum(entry.file_size for entry in archive.infolist()) > _MOST_BYTES:
                    raise self.damaged()
                about = json.loads(archive.read(_ABOUT))
                self._check(about)
                weights = archive.read(_WEIGHTS)
            if zlib.crc32(weights) != about["checksum"]:
                raise self.damaged()
            return Crf(weights), about
        except OSError as error:
            advice = f"give a folder made by `khabar train {self.kind}`"
            raise ModelError(f"{self.path} cannot be read ({error.strerror}): {advice}.") from error
        except _DAMAGE as error:
            raise self.damaged() from error

    def damaged(self) -> ModelError:
        return ModelError(f"{self.path} is damaged or is not a {self.kind}: run `khabar train {self.kind}` again.")

    def _check(self, about: dict[str, Any]) -> None:
        if about["format"] > FORMAT:
            raise ModelError(f"{self.path} was made by a later khabar: upgrade, or train it again with this one.")
        if about["format"] != FORMAT or about["kind"] != self.kind:
            raise self.damaged()
