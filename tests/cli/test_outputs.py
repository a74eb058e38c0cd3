"""`--out` replaces only what khabar wrote and nobody has edited."""

import polars as pl
import pytest
from typer.testing import CliRunner

import khabar
from khabar import KhabarError
from khabar.cli import app

OPTIONS = {
    "topics": ["--embedder", "tfidf", "--out"],
    "stories": ["--embedder", "tfidf", "--out"],
    "summarize": ["--out"],
    "clean": ["--out"],
    "evaluate": ["--label-column", "section", "--topic-column", "event", "--out"],
}


@pytest.fixture
def run(english, tmp_path):
    english[:12].write_csv(tmp_path / "in.csv")

    def run(name, *options):
        result = CliRunner().invoke(app, [name, str(tmp_path / "in.csv"), *map(str, options)])
        return result.exit_code

    return run


@pytest.mark.parametrize("name", OPTIONS)
def test_a_users_file_is_replaced_only_when_asked_and_khabars_own_at_once(run, tmp_path, name):
    out = tmp_path / "budget.csv"
    out.write_text("id,cost\n1,20\n")
    assert run(name, *OPTIONS[name], out) == 1
    assert out.read_text() == "id,cost\n1,20\n"
    assert run(name, *OPTIONS[name], out, "--overwrite") == 0
    assert run(name, *OPTIONS[name], out) == 0
    out.write_bytes(from_excel := out.read_bytes().replace(b"\n", b"\r\n"))
    assert run(name, *OPTIONS[name], out) == 1
    assert out.read_bytes() == from_excel


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl", ".parquet"])
def test_own_output_is_known_by_its_content_in_every_format(english, tmp_path, suffix):
    out = tmp_path / f"clean{suffix}"
    out.write_text("my work")
    with pytest.raises(KhabarError, match="--overwrite"):
        khabar.clean(english[:5], out)
    khabar.clean(english[:5], out, overwrite=True)
    for path in list(tmp_path.iterdir()):
        content = path.read_bytes()
        path.unlink()
        path.write_bytes(content)
    assert len(khabar.clean(english[:6], out).articles) == 6


def test_a_users_file_beside_a_cleaned_corpus_stays(english, tmp_path):
    pl.DataFrame({"step": ["Call the desk"]}).write_csv(tmp_path / "news.steps.csv")
    with pytest.raises(KhabarError, match=r"news\.steps\.csv"):
        khabar.clean(english[:5], tmp_path / "news.csv")


@pytest.mark.parametrize("suffix", [".csv", ".arff"])
def test_a_matrix_replaces_only_a_matrix(run, tmp_path, suffix):
    out = tmp_path / f"matrix{suffix}"
    out.write_text("my work")
    options = ["--method", "jaccard", "--topics", 2, "--matrix", out]
    assert [run("topics", *options, *flag) for flag in ([], ["--overwrite"], [])] == [1, 0, 0]
