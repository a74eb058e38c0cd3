import zlib

import numpy as np
import pytest

from khabar.embed.encoder import ENGLISH, hub

FILES = ["config.json", "modules.json", "sentence_bert_config.json", "1_Pooling/config.json", "tokenizer.json"]


@pytest.fixture(autouse=True)
def empty_vector_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("KHABAR_CACHE_DIR", str(tmp_path / "cache"))


@pytest.fixture
def model_folder(tmp_path):
    """A copy of the English model that a test may change."""
    folder = tmp_path / "model"
    (folder / "1_Pooling").mkdir(parents=True)
    for name in [*FILES, hub.WEIGHTS]:
        (folder / name).write_bytes(hub.required_file(ENGLISH, name).read_bytes())
    return folder


@pytest.fixture
def vector_server(loopback):
    """Speaks both protocols. A text's vector counts its words in 64 bins; `spoil` may change an answer."""

    def answer(number):
        path, _, body = loopback.asked[-1]
        bins = [[zlib.crc32(word.encode()) % 64 for word in text.split()] for text in body["input"]]
        vectors = [np.bincount(words, minlength=64).tolist() for words in bins]
        rows = [{"index": index, "embedding": vector} for index, vector in enumerate(vectors)]
        key, rows = {"/api/embed": ("embeddings", vectors), "/v1/embeddings": ("data", rows[::-1])}[path]
        status, rows = loopback.spoil(number, rows)
        return status, {key: rows}

    loopback.answer = answer
    loopback.spoil = lambda number, rows: (200, rows)
    return loopback
