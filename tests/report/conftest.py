import base64
import gzip
import re
import shutil

import polars as pl
import pytest
from playwright.sync_api import expect

import khabar


@pytest.fixture
def visit(browser):
    """Opens a report on a phone's screen. The test fails if the page logs an error or asks for anything."""
    page, faults = browser.new_page(viewport={"width": 390, "height": 800}), []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on("request", lambda request: request.url.startswith(("file:", "data:")) or faults.append(request.url))
    yield lambda path: page.goto(path.as_uri()) and page
    page.close()
    assert not faults


@pytest.fixture(scope="session")
def turn_to():
    """Goes to another page of an open report, and waits until it shows."""

    def turn(page, address):
        page.evaluate(
            """address => new Promise(done => {
                addEventListener("hashchange", () => setTimeout(done, 60), {once: true});
                location.hash = address;
            })""",
            f"#/{address}",
        )
        expect(page.locator("#view h1")).to_be_attached()

    return turn


@pytest.fixture(scope="package")
def both(samples):
    """The Urdu and English samples, on words alone. Tests that change a digest save their own copy of it."""
    return khabar.digest([samples / "urdu.csv", samples / "english.csv"], embedder="tfidf")


@pytest.fixture(scope="package")
def paper(both, tmp_path_factory):
    return both.report(tmp_path_factory.mktemp("paper") / "paper.html", language="en")


@pytest.fixture(scope="package")
def _english_folder(english, tmp_path_factory):
    return (
        khabar.digest(english.with_columns(note=pl.lit("for our eyes only"))).save(tmp_path_factory.mktemp("d")).parent
    )


@pytest.fixture
def folder(_english_folder, tmp_path):
    return shutil.copytree(_english_folder, tmp_path / "digest")


@pytest.fixture(scope="package")
def everything_in():
    """A report's text, with its packed articles unpacked."""

    def read(path):
        page = path.read_text("utf-8")
        packed = re.search(r'id="texts">([^<]*)', page)[1]
        return re.sub("base64,[^)]*", "", page.replace(packed, gzip.decompress(base64.b64decode(packed)).decode()))

    return read
