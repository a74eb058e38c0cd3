"""What Windows and Intel Macs do differently, acted out here."""

import os
import subprocess
import sys
from unittest import mock

import polars as pl
import pytest

from khabar.cli import main


def test_redirected_output_is_utf8_whatever_the_code_page(command, samples):
    assert "کرکٹ" in command("topics", samples / "urdu.csv", PYTHONIOENCODING="cp1252").stdout
    assert "خبریں.csv" in command("topics", "خبریں.csv", PYTHONIOENCODING="cp1252").stderr


def test_on_windows_a_star_is_not_matched_against_files_and_a_tilde_is_home(english, tmp_path, monkeypatch):
    windows = mock.Mock(wraps=os, environ=os.environ, path=os.path)
    windows.name = "nt"
    monkeypatch.setattr("typer.core.os", windows)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    pl.DataFrame({"body*": english["text"]}).write_csv("news.csv")
    (tmp_path / "body.txt").touch()
    monkeypatch.setattr(sys, "argv", ["khabar", "topics", "n*.csv", "--text-column", "body*", "--out", "~/out.csv"])
    with pytest.raises(SystemExit, match=r"^0$"):
        main()
    assert pl.read_csv(tmp_path / "out.csv")["body*"].to_list() == english["text"].to_list()


def test_without_crfsuite_a_digest_is_made_and_the_segmenter_says_what_it_needs(samples):
    script = """
import sys
sys.modules["pycrfsuite"] = None
import khabar
print(len(khabar.digest(sys.argv[1]).articles), bool(khabar.summarize("بارش ہوئی۔ سڑکیں بند ہو گئیں۔")))
khabar.segment("بارشہوئی")
"""
    done = subprocess.run([sys.executable, "-c", script, samples / "urdu.csv"], capture_output=True, text=True)
    assert done.stdout.split() == ["75", "True"]
    assert "ModelError: A segmenter or a trained tagger needs python-crfsuite" in done.stderr
