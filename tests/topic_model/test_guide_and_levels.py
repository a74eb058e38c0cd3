import polars as pl
import pytest
from sklearn.metrics import adjusted_rand_score as ari

import khabar
from khabar import KhabarError


def names_of(result, **column):
    ((name, value),) = column.items()
    return result.articles.filter(pl.col(name) == value)["topic_name"].to_list()


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("guide.txt", "\ufeff# mine\r\nکھیل: کرکٹ، میچ، وکٹ\r\n\r\nموسم: بارش, گرمی\r\n"),
        ("guide.json", '{"کھیل": ["کرکٹ", "میچ", "وکٹ"], "موسم": "بارش, گرمی"}'),
        ("guide.toml", '"کھیل" = ["کرکٹ", "میچ", "وکٹ"]\n"موسم" = ["بارش", "گرمی"]'),
    ],
)
def test_named_topics_get_their_articles_and_the_rest_are_found(urdu, tmp_path, file, content):
    (tmp_path / file).write_text(content, "utf-8")
    result = khabar.topics(urdu, guide=tmp_path / file)
    assert names_of(result, section="cricket").count("کھیل") >= 14
    assert names_of(result, section="weather").count("موسم") >= 13
    assert ari(urdu["section"], result.labels) > 0.85


def test_a_guide_can_split_a_subject_by_example_articles(english):
    example = dict(english.group_by("event").agg(pl.first("id")).rows())
    result = khabar.topics(english, guide={"Flood": [example["swat-flood"]], "Heat": [example["karachi-heat"]]})
    assert set(names_of(result, event="swat-flood")) == {"Flood"}
    assert set(names_of(result, event="karachi-heat")) == {"Heat"}
    assert {"Flood", "Heat"}.isdisjoint(names_of(result, section="cricket"))


def test_a_guide_keeps_to_the_count_asked_for(english):
    result = khabar.topics(english, 3, guide={"Sport": "cricket, wicket"})
    assert len(result.topics) == 3
    assert set(names_of(result, section="cricket")) == {"Sport"}
    with pytest.raises(KhabarError, match="names 2 topics"):
        khabar.topics(english, 1, guide={"Sport": "cricket", "Film": "cinema"})


def test_a_guided_topic_that_is_not_in_the_news_is_left_out_aloud(english, caplog):
    result = khabar.topics(english, guide={"Sport": "cricket", "Space": "asteroid, nebula"})
    assert "Space" in caplog.text
    assert "Space" not in result.topics["name"]


@pytest.mark.parametrize(("content", "message"), [("", "names no topic"), ("Sport", "line 1"), ("Sport:", "no words")])
def test_a_faulty_guide_says_what_to_write(english, tmp_path, content, message):
    (tmp_path / "guide.txt").write_text(content)
    with pytest.raises(KhabarError, match=message):
        khabar.topics(english, guide=tmp_path / "guide.txt")


def test_every_article_has_a_named_subtopic_under_its_own_topic(english):
    result = khabar.topics(english, 2)
    pairs = result.articles.select("subtopic", "topic").unique().sort("subtopic")
    assert pairs.rows() == result.subtopics.select("subtopic", "topic").rows()
    assert len(pairs) >= 8
    assert result.subtopics["name"].is_unique().all()
    assert (result.subtopics.group_by("theme").agg(pl.n_unique("topic"))["topic"] == 1).all()
    assert result.articles.filter(pl.col("event") == "polio-drive")["subtopic"].n_unique() == 1


def test_headlines_use_the_encoder_only_where_it_knows_the_language(english):
    result = khabar.topics(english["title"], 5)
    assert ari(english["section"], result.labels) > ari(
        english["section"], khabar.topics(english["title"], 5, embedder="tfidf").labels
    )
    hausa = ["Gwamnati ta sanar da karin farashin man fetur", "Kungiyar kwallon kafa ta lashe gasar a karshen mako"]
    assert khabar.topics(hausa).model.space.embedder is None
