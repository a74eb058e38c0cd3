"""A model's vectors, each computed once."""

from collections.abc import Callable, Sequence

import numpy as np

from khabar import progress
from khabar.embed.cache import VectorCache
from khabar.errors import ModelError
from khabar.types import Floats, Ints

Deliver = Callable[[Ints, Floats], None]
Encode = Callable[[list[str], Deliver], None]


def cached_vectors(space: str, width: int | None, texts: Sequence[str], encode: Encode) -> Floats:
    """`encode` gets the distinct texts that the cache lacks, if any, and delivers their positions and vectors.

    Without a `width`, it is that of the cached vectors, or else of the first batch, which must then come alone.
    """
    row_of = {text: row for row, text in enumerate(dict.fromkeys(texts))}
    distinct = list(row_of)
    with VectorCache(space) as cache:
        values = np.empty((len(distinct), width or cache.width()), np.float32)
        missing = np.flatnonzero(~cache.fill(distinct, values)) if values.size else np.arange(len(distinct))
        if len(missing):
            with progress.task("Encoding", len(missing)) as advance:

                def keep(batch: Ints, vectors: Floats) -> None:
                    nonlocal values
                    if not values.size:
                        values = np.empty((len(distinct), vectors.shape[1]), np.float32)
                    if vectors.shape[1] != values.shape[1]:
                        raise ModelError(
                            f"The model gave vectors of width {values.shape[1]}, and now gives {vectors.shape[1]}: "
                            f"if it was replaced, delete {cache.file}."
                        )
                    values[missing[batch]] = vectors
                    cache.add([distinct[row] for row in missing[batch]], vectors)
                    advance(len(batch))

                encode([distinct[row] for row in missing], keep)
    return values if len(distinct) == len(texts) else values[[row_of[text] for text in texts]]
