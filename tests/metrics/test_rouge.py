import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

import khabar
from khabar.metrics.rouge import KINDS, rouge

ENGLISH = st.lists(st.sampled_from(["The", "the", "rain's", "fell.", "3.5%", "U.S.", "re-run", "a_b", "x.org/a", "—"]))


@given(ENGLISH.map(" ".join), ENGLISH.map(" ".join))
def test_english_scores_are_rouge_scores(summary, reference):
    scores = rouge([summary], [reference]).row(0)
    expected = RougeScorer(KINDS).score(reference, summary)
    assert scores == pytest.approx([value for kind in KINDS for value in expected[kind]])


@pytest.mark.parametrize(
    "text", ["اُردُو میں خبر آئی", "नदी में बाढ़ आई", "ஆற்றில் வெள்ளம் வந்தது", "河水今天上涨了", "ฝนตกหนักมาก"]
)
def test_a_text_in_any_script_scores_one_against_itself(text):
    assert set(rouge([text], [text]).row(0)) == {1.0}


def test_spellings_of_one_word_match_and_unspaced_text_is_scored_by_its_words():
    scores = rouge(["پاكستاني ٹيم", "河水上涨"], ["پاکستانی ٹیم", "河水下降"])
    assert scores["rouge1"].to_list() == [1.0, 0.5]


def test_the_nearest_reference_counts_and_rows_without_one_do_not():
    table = pl.DataFrame({"summary": ["rain fell", "", "sun"], "a": ["snow", "wind", None], "b": ["rain fell", "", ""]})
    scores = khabar.evaluate(table, reference_column="a,b")
    assert scores.filter(score="rouge2").row(0) == ("rouge2", None, 0.5, 2)
    with pytest.raises(khabar.KhabarError, match="No row has a summary in b"):
        khabar.evaluate(table[1:], reference_column="b")


def test_the_command_scores_a_table_of_summaries(command, tmp_path):
    pl.DataFrame({"mine": ["بارش ہوئی"], "gold": ["کل رات بارش ہوئی"]}).write_csv(tmp_path / "in.csv")
    done = command("evaluate", tmp_path / "in.csv", "--summary-column", "mine", "--reference-column", "gold")
    assert done.stdout.splitlines()[1].split() == ["rouge1", "0.667", "1"]
