"""Centring within each language, so that texts group by what they say rather than what they are written in."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from khabar.types import Floats

# A language's mean is taken as if it also had this many texts at the overall mean. With few texts,
# its own mean is mostly their subject, and subtracting it would erase just that.
PRIOR_TEXTS = 4


@dataclass(frozen=True, eq=False)
class LanguageCentres:
    overall: Floats
    means: Mapping[str, Floats]

    @classmethod
    def fit(cls, values: Floats, languages: NDArray[np.str_]) -> "LanguageCentres":
        """`values` is texts x dimensions, with a language for each row."""
        # One imaginary row of zeros, so that a corpus of one text, or of its copies, keeps a direction.
        overall = values.sum(axis=0, dtype=np.float64) / (len(values) + 1)
        means = {}
        for language in np.unique(languages):
            rows = values[languages == language]
            mean = (rows.sum(axis=0, dtype=np.float64) + PRIOR_TEXTS * overall) / (len(rows) + PRIOR_TEXTS)
            means[str(language)] = mean.astype(np.float32)
        return cls(overall.astype(np.float32), means)

    def apply(self, values: Floats, languages: NDArray[np.str_]) -> Floats:
        """Each row less its language's mean (the overall one if unseen), at unit length. Rows do not interact."""
        centred = np.array(values, np.float32, order="C")
        for language in np.unique(languages):
            centred[languages == language] -= self.means.get(str(language), self.overall)
        centred /= np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), np.finfo(np.float32).tiny)
        return centred
