import os
import signal
import socket
import subprocess
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import urlsplit

import polars as pl
import pytest
from playwright.sync_api import expect

import khabar

WATCH = {"name": "Police", "query": "police"}


def test_nothing_answers_without_the_token(ask, server):
    token = urlsplit(server.address).path.strip("/")
    for path in ("/", "/read/version", f"/{token[:-1]}/", f"/{token}x/", f"/?token={token}", "/%D8%AE/"):
        answer = ask(path)
        assert answer.status == 403
        assert token.encode() not in answer.body
    assert ask("/read/watch", WATCH).status == 403
    assert ask("").status == 200


def test_only_its_own_host_and_page_may_ask(ask, server, folder):
    address = urlsplit(server.address)
    before = (folder / "watch.txt").read_bytes()
    assert address.hostname == "127.0.0.1"
    assert ask("", Host=f"localhost:{address.port}").status == 200
    assert ask("", Host=f"news.example:{address.port}").status == 403
    assert ask("read/version", Origin="http://news.example").status == 403
    for origin in (None, "null", "http://news.example", f"http://127.0.0.1:{address.port + 1}"):
        assert ask("read/watch", WATCH, Origin=origin).status == 403
    assert (folder / "watch.txt").read_bytes() == before


def test_no_path_leads_to_a_file(ask, folder):
    (folder.parent / "secret.txt").write_text("for nobody")
    for path in ("../secret.txt", "%2e%2e/secret.txt", "static/../../secret.txt", "digest.sqlite", "articles.csv"):
        assert ask(path).status in (403, 404)


def test_a_large_body_and_a_bad_request_are_refused_with_a_reason(ask):
    assert ask("read/watch", {"name": "x" * 200_000, "query": "police"}).status == 413
    for body in (b"{", [], {"name": 1, "query": None}):
        assert ask("read/watch", body).status == 400
    batch = "start=0&count=5"
    trees = ["{", "[]", "7", '{"and":[]}', '{"spellings":["a\\"*"]}', '{"spellings":["+a"],"field":"crc"}', "[" * 9999]
    paths = ["stories?topic=x&" + batch, "stories?topic=0", "search?since=soon&" + batch, "page?lang=xx"]
    for path in [*paths, *(f"search?{batch}&query={tree}" for tree in trees)]:
        answer = ask("read/" + path)
        assert (answer.status, bool(answer.json["error"])) == (400, True), path
    for path in (
        "stories?topic=99999999999",
        "search?outlet=99999999999&subtopic=99999999999",
        "naming_articles?name=x",
    ):
        assert ask(f"read/{path}&start=99999999999&count=99999999999").json["total"] == 0


def test_an_outlet_learns_nothing_of_the_address(english, tmp_path, browser):
    seen = []

    class Outlet(BaseHTTPRequestHandler):
        def do_GET(self):
            seen.append(dict(self.headers))
            self.send_error(404)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Outlet) as outlet:
        Thread(target=outlet.serve_forever, daemon=True).start()
        link = pl.format(f"http://127.0.0.1:{outlet.server_port}/{{}}", pl.row_index())
        khabar.digest(english.head(20).with_columns(url=link), tmp_path / "linked", embedder="tfidf")
        with khabar.serve(tmp_path / "linked", browser=False) as server, browser.new_context() as context:
            tab = context.new_page()
            tab.goto(server.address + "#/article/0")
            with tab.expect_popup() as opened:
                tab.locator("#view a.onward").click()
            expect(opened.value.locator("h1")).to_have_text("Error response")
            assert opened.value.evaluate("[document.referrer, window.opener]") == ["", None]
            tab.evaluate("document.body.append(Object.assign(document.createElement('script'), {text: 'ran = 1'}))")
            assert tab.evaluate("window.ran") is None
        outlet.shutdown()
    assert not {"Referer", "Cookie"} & set(seen[0])


def test_a_port_in_use_and_a_strange_folder_get_messages(folder, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(khabar.InputError, match=f"Port {port} is in use"):
            khabar.serve(folder, port=port, browser=False)
    khabar.serve(folder, port=port, browser=False).close()
    with pytest.raises(khabar.InputError, match="no port"):
        khabar.serve(folder, port=70_000, browser=False)
    with pytest.raises(khabar.OutputError, match="not empty and not a digest"):
        khabar.serve(tmp_path, browser=False)


def test_the_command_keeps_the_token_out_of_the_browsers_arguments_and_stops_at_ctrl_c(folder, tmp_path):
    record = tmp_path / "opened"
    opener = tmp_path / "browser"
    opener.write_text(f'#!/bin/sh\necho "$@" > {record}.part && mv {record}.part {record}\n')
    opener.chmod(0o700)
    start = "import signal; signal.signal(2, signal.default_int_handler); from khabar.cli import main; main()"
    command = [sys.executable, "-c", start, "serve", folder]
    environment = os.environ | {"BROWSER": str(opener)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as run:
        try:
            lines = [run.stdout.readline() for _ in range(3)]
            address = lines[0].split()[-1]
            while not record.exists() and run.poll() is None:
                time.sleep(0.05)
            launcher = tmp_path / urlsplit(record.read_text().strip()).path
            assert urlsplit(address).path not in record.read_text()
            assert address in launcher.read_text()
            assert launcher.parent.stat().st_mode & 0o077 == 0
        finally:
            run.send_signal(signal.SIGINT)
        assert run.communicate() == ("Stopped.\n", "")
    assert run.returncode == 0
    assert "no accounts" in lines[2] and "not for the open network" in lines[2]
    assert not launcher.exists()


def test_no_other_command_loads_the_server():
    check = "import sys, khabar.cli, khabar.api.digests; sys.exit(bool({'flask', 'waitress'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0
