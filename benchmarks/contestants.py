"""One contestant in a process of its own: `python contestants.py NAME ARTICLES.parquet RESULT.npz`.

The peers' environment has no khabar and khabar's has no peers, so each function imports what it needs.
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"  # BERTopic's own choice for "multilingual"


def bertopic(texts: list[str]) -> dict[str, Any]:
    from bertopic import BERTopic

    return {"topics": BERTopic(language="multilingual").fit_transform(texts)[0]}


def topeax(texts: list[str]) -> dict[str, Any]:
    from turftopic import Topeax

    return {"topics": Topeax(encoder=MODEL).fit_transform(texts).argmax(axis=1)}


def sentence_transformers(texts: list[str]) -> dict[str, Any]:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(MODEL, device="cpu")
    return timed(lambda some: model.encode(some, normalize_embeddings=True), texts)


def encoder(texts: list[str]) -> dict[str, Any]:
    from khabar.embed.encoder import Encoder

    model = Encoder(MODEL)
    return timed(lambda some: model.encode(some).values, texts)


def timed(encode: Callable[[list[str]], np.ndarray], texts: list[str]) -> dict[str, Any]:
    """Also time the encoding alone: on a small corpus, the whole process is mostly imports."""
    encode(["Load the model."])
    start = time.perf_counter()
    return {"vectors": encode(texts), "encoding_seconds": time.perf_counter() - start}


def read_texts(file: str, with_polars: bool) -> list[str]:
    if with_polars:
        import polars as pl

        rows = pl.read_parquet(file).to_dicts()
    else:
        from pyarrow import parquet

        rows = parquet.read_table(file).to_pylist()
    return [f"{row.get('title', '')}\n{row.get('text', '')}".strip() for row in rows]


if __name__ == "__main__":
    name, articles, result = sys.argv[1:]
    contestant = globals()[name.replace("-", "_")]
    np.savez(result, **contestant(read_texts(articles, with_polars=contestant is encoder)))
