import hashlib
import sqlite3
import subprocess
import sys
import zlib
from contextlib import closing, nullcontext

import numpy as np
import polars as pl
import pytest

import khabar
from khabar import progress
from khabar.embed.cache import VectorCache, cache_folder, cached_vectors
from khabar.embed.encoder import ENGLISH, MULTILINGUAL, Encoder
from khabar.errors import InputError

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


def wide_vectors(numbers):
    """A megabyte holds about 550 of these."""
    return np.outer(numbers, np.ones(384)).astype(np.float32)


def computed(numbers, space="space"):
    """Ask for the vectors of some numbers, check them, and list the numbers that were not cached."""
    missing = []

    def encode(texts, deliver):
        missing.extend(map(int, texts))
        for rows in np.array_split(np.arange(len(texts)), 7):
            deliver(rows, wide_vectors(np.array(missing)[rows]))

    assert np.array_equal(cached_vectors(space, 384, list(map(str, numbers)), encode), wide_vectors(numbers))
    return missing


def bytes_on_disk():
    return sum(file.stat().st_size for file in cache_folder().rglob("*") if file.is_file())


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
    assert not {"onnxruntime", "tokenizers"} & set(loaded)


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


def test_the_least_recently_used_vectors_of_any_space_go_first(monkeypatch):
    monkeypatch.setenv("KHABAR_CACHE_MB", "1")
    computed(range(200))
    computed(range(200), "another")
    assert computed(range(200)) == []
    computed(range(200, 450))
    assert bytes_on_disk() <= 1_000_000
    assert computed(range(450)) == []
    dropped = computed(range(200), "another")
    assert 0 < len(dropped) < 200
    assert dropped == list(range(len(dropped)))


def test_a_run_larger_than_the_limit_is_right_and_keeps_its_last_vectors(monkeypatch):
    monkeypatch.setenv("KHABAR_CACHE_MB", "1")
    assert len(computed(range(5000))) == 5000
    assert 900_000 < bytes_on_disk() <= 1_000_000
    assert max(computed(range(5000))) < 4600


def test_any_sequence_of_runs_stays_within_a_limit_that_changes(monkeypatch):
    random = np.random.default_rng(0)
    for _ in range(30):
        megabytes = random.integers(1, 4)
        monkeypatch.setenv("KHABAR_CACHE_MB", str(megabytes))
        computed(random.integers(3000, size=random.integers(1, 1500)), random.choice(["one", "another"]))
        assert bytes_on_disk() <= megabytes * 1_000_000


def test_two_processes_keep_to_the_limit_together(monkeypatch):
    monkeypatch.setenv("KHABAR_CACHE_MB", "1")
    script = """
import sys, numpy as np
from khabar.embed.cache import cache_folder, cached_vectors
def encode(texts, deliver):
    deliver(np.arange(len(texts)), np.outer(list(map(int, texts)), np.ones(384)))
print(flush=True)
sys.stdin.read()
for numbers in np.random.default_rng(int(sys.argv[1])).integers(1000, size=(30, 200)):
    assert (cached_vectors("space", 384, list(map(str, numbers)), encode) == numbers[:, None]).all()
"""
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    runs = [subprocess.Popen([sys.executable, "-c", script, seed], **pipes) for seed in "01"]
    for run in runs:
        run.stdout.readline()
    for run in runs:
        run.stdin.close()
    assert [(run.stderr.read(), run.wait()) for run in runs] == [(b"", 0), (b"", 0)]
    assert 900_000 < bytes_on_disk() <= 1_000_000


def test_a_limit_of_zero_turns_the_cache_off(monkeypatch):
    monkeypatch.setenv("KHABAR_CACHE_MB", "0")
    assert computed([1, 2]) == computed([1, 2]) == [1, 2]
    assert not cache_folder().exists()


@pytest.mark.parametrize("limit", ["2GB", "-1", "0.5"])
def test_a_limit_that_is_no_whole_number_is_refused(limit, monkeypatch):
    monkeypatch.setenv("KHABAR_CACHE_MB", limit)
    with pytest.raises(InputError, match="KHABAR_CACHE_MB"):
        computed([1])


def test_the_files_of_the_first_release_are_used_and_brought_under_the_limit(monkeypatch):
    monkeypatch.setenv("KHABAR_CACHE_MB", "1")
    folder = cache_folder() / "vectors"
    folder.mkdir(parents=True)
    (folder / "0123456789abcdef.sqlite").write_text("damaged")
    (folder / "notes.sqlite").write_text("not khabar's")
    salt = hashlib.sha256(b"space").digest()
    with closing(sqlite3.connect(folder / f"{salt.hex()[:16]}.sqlite")) as database, database:
        database.execute("CREATE TABLE vectors (key BLOB PRIMARY KEY, vector BLOB, checksum INTEGER)")
        for number in range(3000):
            key = hashlib.sha256(salt + str(number).encode()).digest()[:16]
            vector = wide_vectors([number]).tobytes()
            database.execute("INSERT INTO vectors VALUES (?, ?, ?)", [key, vector, zlib.crc32(key + vector)])
    assert computed(range(2600, 3000)) == []
    assert bytes_on_disk() <= 1_000_000
    assert [file.name for file in folder.iterdir()] == ["notes.sqlite"]
