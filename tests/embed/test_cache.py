import sqlite3
import subprocess
import sys
from contextlib import closing, nullcontext

import numpy as np
import polars as pl
import pytest

import khabar
from khabar import progress
from khabar.embed.cache import VectorCache, cache_folder
from khabar.embed.encoder import ENGLISH, MULTILINGUAL, Encoder

TEXTS = [f"a confidential report, number {number}" for number in range(200)]
VALUES = np.random.default_rng(0).random((200, 8), np.float32)

STALLS_MIDWAY = f"""
import contextlib, sys, time
from khabar import progress
from khabar.embed import cache, encoder
def stall(steps):
    print("stalled", flush=True)
    time.sleep(60)
cache.SECONDS_BETWEEN_WRITES = -1
with progress.shown_by(lambda description, total: contextlib.nullcontext(stall)):
    encoder.Encoder(encoder.ENGLISH).encode({TEXTS!r})
"""


def store():
    with closing(VectorCache("space")) as cache:
        cache.add(TEXTS, VALUES)
    return next(cache_folder().rglob("*.sqlite"), None)


def recall(space="space"):
    values = np.zeros_like(VALUES)
    is_cached = VectorCache(space).fill(TEXTS, values)
    assert np.array_equal(values[is_cached], VALUES[is_cached])
    return is_cached.sum()


def test_a_killed_run_resumes(tmp_path, monkeypatch):
    monkeypatch.setenv("KHABAR_THREADS", "1")
    with subprocess.Popen([sys.executable, "-c", STALLS_MIDWAY], stdout=subprocess.PIPE, text=True) as run:
        assert run.stdout.readline() == "stalled\n"
        run.kill()
    steps = []
    with progress.shown_by(lambda description, total: nullcontext(steps.append)):
        resumed = Encoder(ENGLISH).encode(TEXTS).values
    assert 0 < sum(steps) < len(TEXTS)
    monkeypatch.setenv("KHABAR_CACHE_DIR", str(tmp_path / "another"))
    assert np.array_equal(resumed, Encoder(ENGLISH).encode(TEXTS).values)


def test_a_digest_encodes_a_long_article_once_for_topics_and_stories(english, urdu, tmp_path, monkeypatch):
    monkeypatch.setenv("KHABAR_CACHE_DIR", str(tmp_path))
    both = pl.concat([english[:8], urdu[:8]]).select("title", text=pl.concat_str(["text"] * 6, separator=" "))
    encoded = []

    def display(description, total):
        return nullcontext(encoded.append if description == "Encoding" else int)

    with progress.shown_by(display):
        khabar.digest(both, embedder=f"hf:{MULTILINGUAL}")
    assert sum(encoded) == both.n_unique()


def test_nothing_is_loaded_when_every_text_is_cached():
    Encoder(ENGLISH).encode(["news"])
    script = "import sys; from khabar.embed.encoder import *; Encoder(ENGLISH).encode(['news']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"onnx", "onnxruntime", "tokenizers"} & set(loaded)


def test_vectors_are_kept_by_space_and_texts_are_not_kept():
    assert b"confidential" not in store().read_bytes()
    assert (recall(), recall("another")) == (200, 0)


def test_a_changed_vector_is_not_used():
    file = store()
    file.write_bytes(file.read_bytes().replace(VALUES[7].tobytes(), VALUES[8].tobytes()))
    assert recall() == 199


@pytest.mark.parametrize("damage", [lambda content: b"junk" * 999, lambda content: content[:20_000]])
def test_a_damaged_cache_starts_afresh(damage):
    file = store()
    file.write_bytes(damage(file.read_bytes()))
    assert recall() == 0
    store()
    assert recall() == 200


def test_an_unwritable_cache_warns_once_and_stops_nothing(caplog):
    cache_folder().write_text("a file where the folder should be")
    assert Encoder(ENGLISH).encode(["news"]).values.shape == (1, 384)
    assert caplog.text.count("KHABAR_CACHE_DIR") == 1


def test_a_locked_cache_is_left_whole(monkeypatch):
    monkeypatch.setattr("khabar.embed.cache.SECONDS_TO_WAIT_FOR_LOCK", 0)
    with closing(sqlite3.connect(store())) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert recall() == 0
    assert recall() == 200


def test_two_processes_write_at_once():
    script = """
import sys, numpy as np
from contextlib import closing
from khabar.embed.cache import VectorCache
values = np.random.default_rng(0).random((200, 8), np.float32)
sys.stdin.read()
for row in range(int(sys.argv[1]), 200, 2):
    with closing(VectorCache("space")) as cache:
        cache.add([f"a confidential report, number {row}"], values[[row]])
"""
    runs = [subprocess.Popen([sys.executable, "-c", script, first], stdin=subprocess.PIPE) for first in "01"]
    for run in runs:
        run.stdin.close()
    assert [run.wait() for run in runs] == [0, 0]
    assert recall() == 200
