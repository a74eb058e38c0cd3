import polars as pl


def test_from_raw_news_to_kappa(command, samples, tmp_path):
    clean = (
        "clean",
        samples / "urdu.csv",
        "--out",
        tmp_path / "c.csv",
        "--paper",
        4,
        "--keep",
        "punctuation",
        "--rater-sample",
        3,
    )
    done = command(*clean)
    assert done.returncode == 0, done.stderr
    assert len(pl.read_csv(tmp_path / "c.csv")) + len(pl.read_csv(tmp_path / "c.dropped.csv")) == 75
    assert "punctuation" not in pl.read_csv(tmp_path / "c.steps.csv")["step"]

    sheet, labels = tmp_path / "c.raters.csv", pl.read_csv(tmp_path / "c.key.csv")["label"]
    pl.read_csv(sheet).with_columns(rater_1=labels, rater_2=labels).write_csv(sheet)
    assert "--overwrite" in command(*clean).stderr
    done = command("evaluate", sheet, "--raters", "rater_1,rater_2", "--out", tmp_path / "scores.csv")
    assert done.returncode == 0, done.stderr
    assert pl.read_csv(tmp_path / "scores.csv").row(0) == ("fleiss_kappa", None, 1.0, 15)
