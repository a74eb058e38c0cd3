"""Any topic method as a scikit-learn estimator."""

import warnings
from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
import polars as pl
import scipy.sparse as sp
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClusterMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from khabar import progress
from khabar.corpus.options import ReadOptions
from khabar.corpus.read import read_corpus
from khabar.corpus.readers.records import values_of
from khabar.errors import InputError, NoUsableArticle
from khabar.topic_model.find import apply_model, find_topics
from khabar.topic_model.guide import Guide
from khabar.topic_model.options import TopicOptions
from khabar.topic_model.result import described, subtopic_table
from khabar.topic_model.saved import load_model, save_model
from khabar.types import Corpus, Floats, Ints, Vectors


class _SavedSpec(str):
    """An embedder's spec that came from a file and not from the user. As a type, the mark outlives `clone`."""


class TopicModel(ClusterMixin, TransformerMixin, BaseEstimator):
    """Finds topics, and gives new texts their topic or their share of each.

    `X` is a list of texts, a frame, a path, or dense vectors. A string in a list is always a text. To use your own
    vectors beside the texts' words, pass them as `vectors` to every call. After `fit`, `labels_` has each text's topic
    (-1 for an empty text or noise), and `topics_` and `subtopics_` describe them.
    """

    def __init__(
        self,
        topics: int | None = None,
        *,
        embedder: str = "auto",
        clusterer: str = "auto",
        method: str | None = None,
        seed: int = 0,
        precision: Literal["int8", "float32"] = "int8",
        guide: Guide | None = None,
        title_column: str | None = None,
        text_column: str | None = None,
    ) -> None:
        self.topics = topics
        self.embedder = embedder
        self.clusterer = clusterer
        self.method = method
        self.seed = seed
        self.precision = precision
        self.guide = guide
        self.title_column = title_column
        self.text_column = text_column

    def fit(self, X: Any, y: Any = None, vectors: Any = None) -> Self:
        self.fit_transform(X, y, vectors)
        return self

    def fit_transform(self, X: Any, y: Any = None, vectors: Any = None) -> Floats:
        if vectors is None and len(getattr(y, "shape", ())) == 2 and np.asarray(y).dtype.kind == "f":
            # BERTopic takes its embeddings in this place; a pipeline's several targets look the same.
            warnings.warn("TopicModel ignores y. If these are embeddings, pass them as vectors=.", stacklevel=2)
        options = {name: value for name, value in self.get_params(deep=False).items() if not name.endswith("_column")}
        for name, spec in (("embedder", "st:MODEL"), ("clusterer", "kmeans")):
            if not isinstance(options[name], str):
                raise InputError(f"The {name} is a {type(options[name]).__name__}: give a name, such as {spec!r}.")
        method = TopicOptions(**options)
        if isinstance(self.embedder, _SavedSpec) and not method.is_repeatable:
            raise InputError(
                "A loaded model does not call a server or run a model's own code unasked: "
                f"to allow it, call set_params(embedder={self.embedder!r})."
            )
        corpus, vectors = self._read(X, vectors)
        found = find_topics(corpus, method, vectors)
        self.model_, self.labels_ = found.model, found.assignments["topic"].fill_null(-1).to_numpy()
        self.topics_, self.subtopics_ = found.topics.sort("topic"), found.subtopics
        return found.shares

    def predict(self, X: Any, vectors: Any = None) -> Ints:
        shares = self.predict_proba(X, vectors)
        return np.where(shares.any(axis=1), shares.argmax(axis=1), -1)

    def predict_proba(self, X: Any, vectors: Any = None) -> Floats:
        """Texts by topics. A row sums to one, or is all zeros for an empty text or noise."""
        check_is_fitted(self)
        if isinstance(X, str):
            X = [X]
        try:
            return apply_model(self.model_, *self._read(X, vectors)).shares
        except NoUsableArticle as error:
            return np.zeros((error.rows, len(self.topics_)), np.float32)

    def transform(self, X: Any, vectors: Any = None) -> Floats:
        return self.predict_proba(X, vectors)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        check_is_fitted(self)
        return np.array([f"{topic}: {name}" for topic, name in self.topics_.select("topic", "name").rows()], object)

    def save(self, folder: str | PathLike[str]) -> None:
        check_is_fitted(self)
        save_model(self.model_, Path(folder))

    @classmethod
    def load(cls, folder: str | PathLike[str], **columns: str) -> Self:
        """Open a saved model, with the settings that it was fitted with.

        It holds no articles, so it has no `labels_` and its tables have no sizes.
        """
        model = load_model(Path(folder))
        if "clusterer" not in model.settings:
            progress.log.warning(f"{folder} does not name its clusterer: set `clusterer` before you fit it again.")
        loaded = cls(**model.settings).set_params(**columns)
        loaded.embedder = _SavedSpec(loaded.embedder)
        nothing = pl.Series(dtype=pl.Int64)
        loaded.model_ = model
        loaded.topics_ = described("topic", model.descriptions, nothing).drop("articles", "share")
        loaded.subtopics_ = subtopic_table(model, nothing).drop("articles", "share")
        return loaded

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        return replace(tags, input_tags=replace(tags.input_tags, string=True))

    def _read(self, X: Any, vectors: Any) -> tuple[Corpus, Any]:
        if isinstance(X := _plain(X), Vectors) or sp.issparse(X) or _is_matrix(X):
            return _wordless((X.values if isinstance(X, Vectors) else X).shape[0]), X
        options = ReadOptions(title_column=self.title_column, text_column=self.text_column, needs_dates=False)
        return read_corpus(X, options), vectors


def _plain(X: Any) -> Any:
    """Turn rows of numbers into an array, and any other sequence into a list."""
    if isinstance(X, pl.DataFrame):
        return X.to_numpy() if X.width and all(kind.is_numeric() for kind in X.dtypes) else X
    if getattr(X, "ndim", 1) == 2 and not sp.issparse(X):
        if _is_matrix(array := np.asarray(X)):
            return array
        X = X[:, 0] if isinstance(X, np.ndarray) and X.shape[1] == 1 else X
    if isinstance(X, str | bytes | Mapping) or not isinstance(X, Iterable) or getattr(X, "ndim", 1) != 1:
        return X
    items = values_of(X) if hasattr(X, "iloc") else list(X)
    if items and all(isinstance(item, list | np.ndarray | pl.Series) and len(item) == len(items[0]) for item in items):
        return array if _is_matrix(array := np.array(items)) else items
    return items


def _is_matrix(X: Any) -> bool:
    return isinstance(X, np.ndarray) and X.dtype.kind in "fiu"


def _wordless(rows: int) -> Corpus:
    ids = pl.select(id=pl.int_range(1, rows + 1).cast(pl.String))
    unknown = dict.fromkeys(("date", "source", "url", "reason"), pl.lit(None, pl.String))
    return Corpus(ids.with_columns(title=pl.lit(""), text=pl.lit(""), **unknown), ids, {})
