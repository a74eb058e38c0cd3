"""A service may pass on whatever a visitor typed: a string that should be a text never opens a file."""

from pathlib import Path

import polars as pl
import pytest

import khabar

SECRET = "The password of the vault is swordfish. Nobody else may know it."
NAMES = ["secret.txt", "private", "private/notes.txt", "*.txt", ".", "-", "~", "Read more at dawn.com/news/123.html"]


@pytest.fixture(autouse=True)
def _private_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("private").mkdir()
    Path("private/notes.txt").write_text(SECRET)
    Path("secret.txt").write_text(SECRET)


@pytest.mark.parametrize("name", NAMES)
def test_a_summary_holds_nothing_but_the_string(name):
    for summary in khabar.summarize(name), *khabar.summarize([name, "private"])[:1]:
        assert summary in name


@pytest.mark.parametrize("given", [list, tuple, pl.Series])
def test_a_string_in_a_list_is_a_text_for_every_call(given):
    texts = given(["secret.txt", "private"])
    assert khabar.stories(texts, embedder="tfidf").articles["text"].to_list() == list(texts)
    assert khabar.topics(texts, embedder="tfidf").articles["text"].to_list() == list(texts)


def test_a_path_names_a_file():
    assert list(khabar.summarize(Path("secret.txt"))) == [SECRET]


def test_the_hint_for_a_file_name_does_not_tell_whether_the_file_exists(caplog):
    khabar.summarize("secret.txt")
    khabar.summarize("absent.txt")
    present, absent = caplog.messages
    assert "pathlib.Path" in present
    assert absent == present.replace("secret", "absent")
