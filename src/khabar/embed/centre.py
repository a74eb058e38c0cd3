"""Centring within each language, so that texts group by what they say rather than what they are written in."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from khabar.embed.tuning import TUNING
from khabar.types import Floats, Languages


@dataclass(frozen=True, eq=False)
class LanguageCentres:
    """The mean vector of each language, to subtract from an encoder's vectors.

    Attributes:
        overall: The mean of all texts, for a language that was not seen.
        means: The mean of each language, by its code.
    """

    overall: Floats
    means: Mapping[str, Floats]

    @classmethod
    def fit(cls, values: Floats, languages: Languages, is_centred: bool = False) -> "LanguageCentres":
        """Learn each language's mean.

        Args:
            values: A vector for each text, as rows.
            languages: A language code for each row, such as "ur".
            is_centred: Whether the vectors are known to average zero in news at large. A language with few texts
                then keeps what they share with the others, as two reports of one event do.

        Returns:
            The means, ready to `apply`.
        """
        # One imaginary row of zeros, so that a corpus of one text, or of its copies, keeps a direction.
        overall = values.sum(axis=0, dtype=np.float64) / (len(values) + 1)
        if is_centred:
            overall = np.zeros_like(overall)
        means = {}
        for language in np.unique(languages):
            rows = values[languages == language]
            total = rows.sum(axis=0, dtype=np.float64) + TUNING.prior_texts * overall
            means[str(language)] = (total / (len(rows) + TUNING.prior_texts)).astype(np.float32)
        return cls(overall.astype(np.float32), means)

    def apply(self, values: Floats, languages: Languages) -> Floats:
        """Subtract from each vector the mean of its language. No row affects another.

        Args:
            values: A vector for each text, as rows.
            languages: A language code for each row. One that `fit` did not see gets the overall mean.

        Returns:
            The centred vectors, at unit length.
        """
        centred = np.array(values, np.float32, order="C")
        for language in np.unique(languages):
            centred[languages == language] -= self.means.get(str(language), self.overall)
        centred /= np.maximum(np.linalg.norm(centred, axis=1, keepdims=True), np.finfo(np.float32).tiny)
        return centred
