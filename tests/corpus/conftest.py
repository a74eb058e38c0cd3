import csv
import io
import logging

import pytest

from khabar.corpus.options import ReadOptions
from khabar.corpus.read import read_corpus
from khabar.errors import InputError


@pytest.fixture
def table():
    return [
        ["id", "title", "text", "date", "source"],
        ["007", "Rain floods the port", "Rain closed the port, officials said.\nMore is due.", "2018-04-19", "Sun"],
        ["008", "Peña wins the cup", 'Señor Peña said "at last"; the café cheered.', "2018-04-02", "Post"],
        ["1234567890123456789", "Rupee falls again", "The rupee fell by 2.5 percent on Monday.", "2018-05-03", "Sun"],
    ]


@pytest.fixture
def as_csv():
    def written(rows, **dialect):
        stream = io.StringIO()
        csv.writer(stream, **{"lineterminator": "\n"} | dialect).writerows(rows)
        return stream.getvalue()

    return written


@pytest.fixture
def save(tmp_path):
    def saved(content, name="news.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return saved


@pytest.fixture
def clean(table, as_csv, save):
    return read_corpus(save(as_csv(table), "clean/news.csv")).articles.rows()


@pytest.fixture
def refusal():
    def message(source, **options):
        with pytest.raises(InputError) as caught:
            read_corpus(source, ReadOptions(**options))
        assert "\n" not in str(caught.value)
        return str(caught.value)

    return message


@pytest.fixture
def said(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("khabar"), "propagate", True)
    caplog.set_level(logging.INFO, "khabar")
    return caplog
