"""Each run is a process of its own, because the hub's client reads its settings on import."""

import hashlib
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from khabar.embed.encoder import ENGLISH

PINNED = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"

ENCODE = """
import logging, sys
from khabar.embed.encoder import Encoder
from khabar.errors import ModelError
logging.getLogger("khabar").addHandler(logging.StreamHandler(sys.stdout))
{prelude}
try:
    Encoder({model!r}).encode(["news"])
except ModelError as error:
    sys.exit(str(error))
"""


@pytest.fixture
def server(model_folder):
    """A hub on this machine that serves `model_folder`."""

    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            file = model_folder / self.path.split("/", 5)[-1]
            hub.requests.append((self.command, file.name))
            revision = self.path.split("/")[4]
            hub.revisions.add(revision)
            content = file.read_bytes() if file.is_file() else b""
            self.send_response(hub.refusal or (200 if content else 404))
            if not content and not hub.is_mirror:
                self.send_header("X-Error-Code", "EntryNotFound")
            self.send_header("X-Repo-Commit", "a" * 40 if revision == "main" else revision)
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(content[:-1] + b"!" if file.name == hub.garbled else content)

        do_HEAD = do_GET

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as hub:
        hub.requests = []
        hub.refusal = None
        hub.garbled = None
        hub.is_mirror = False
        hub.revisions = set()
        threading.Thread(target=hub.serve_forever, args=[0.01]).start()
        yield hub
        hub.shutdown()


@pytest.fixture
def encode(server, tmp_path):
    def run(prelude="", model="press/model", **settings):
        environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        environment |= {"HF_HOME": str(tmp_path / "hub"), "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}"}
        environment |= {"HF_HUB_DISABLE_TELEMETRY": "1", **settings}
        command = [sys.executable, "-c", ENCODE.format(prelude=prelude, model=model)]
        return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=20)

    return run


def assert_one_line(run, cause):
    (line,) = run.stderr.splitlines()
    assert cause in line
    assert "--embedder tfidf" in line


@pytest.mark.parametrize("is_mirror", [False, True])  # a mirror's 404 does not say what is missing
def test_a_model_is_downloaded_once_with_its_size(server, encode, model_folder, is_mirror):
    server.is_mirror = is_mirror
    (model_folder / "sentence_bert_config.json").unlink()  # its absence must be remembered too
    first = encode()
    assert (first.returncode, first.stderr) == (0, "")
    assert "press/model (91 MB)" in first.stdout
    server.requests.clear()
    again = encode()
    assert (again.returncode, again.stdout, server.requests) == (0, "", [])


def test_offline_mode(encode):
    assert_one_line(encode(HF_HUB_OFFLINE="1"), "HF_HUB_OFFLINE")


def test_no_connection(server, encode):
    server.shutdown()
    server.server_close()
    assert_one_line(encode(), "offline")


@pytest.mark.parametrize("status", [403, 404, 503])
def test_a_refusal_is_not_retried(server, encode, status):
    server.refusal = status
    assert_one_line(encode(), f"HTTP {status}")
    assert [name for _, name in server.requests].count("config.json") == 1


def test_a_pickle_is_never_fetched(server, encode, model_folder):
    (model_folder / "model.safetensors").rename(model_folder / "pytorch_model.bin")
    assert_one_line(encode(), "no model.safetensors")
    assert "pytorch_model.bin" not in [name for _, name in server.requests]


def test_a_full_disk_is_noticed_before_the_download(server, encode):
    small_disk = "import shutil, types; shutil.disk_usage = lambda path: types.SimpleNamespace(free=10**7)"
    assert_one_line(encode(small_disk), "is full")
    assert ("GET", "model.safetensors") not in server.requests


def test_a_garbled_download_is_not_kept(server, encode):
    server.garbled = "model.safetensors"
    assert_one_line(encode(), "damaged")
    server.garbled = None
    assert encode().returncode == 0


def fill_cache(home, model_folder, commit):
    """Leave the English model as a download of the main branch does."""
    cached = home / "hub" / f"models--{ENGLISH.replace('/', '--')}"
    shutil.copytree(model_folder, cached / "snapshots" / commit)
    (cached / "refs").mkdir()
    (cached / "refs" / "main").write_text(commit)
    return cached / "snapshots" / commit


def test_a_default_model_comes_from_its_pinned_commit_even_if_a_changed_one_is_cached(
    server, encode, model_folder, tmp_path
):
    changed = fill_cache(tmp_path / "hub", model_folder, "b" * 40)
    (changed / "model.safetensors").write_bytes(b"other weights")
    assert encode(model=ENGLISH).returncode == 0
    assert server.revisions == {PINNED}
    assert encode(model=ENGLISH, HF_HUB_OFFLINE="1").returncode == 0


@pytest.mark.parametrize("commit", [PINNED, "b" * 40])
def test_the_pinned_weights_work_offline_whichever_commit_they_came_with(encode, model_folder, tmp_path, commit):
    fill_cache(tmp_path / "hub", model_folder, commit)
    assert encode(model=ENGLISH, HF_HUB_OFFLINE="1").returncode == 0
