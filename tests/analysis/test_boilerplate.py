import polars as pl
import pytest
from py3langid import classify

from khabar.analysis.documents import Documents
from khabar.text.identify import language_odds, language_shares, likeliest_languages

SENTENCES = {
    "ur": "حکومت نے پٹرول کی قیمت میں آٹھ روپے اضافے کا اعلان کر دیا ہے",
    "ar": "أعلنت الحكومة عن زيادة في أسعار الوقود ابتداء من الأسبوع المقبل",
    "fa": "دولت از افزایش قیمت بنزین در هفته آینده خبر داده است",
    "en": "the government has announced that petrol will cost more from next week",
    "ha": "gwamnati ta sanar da cewa za a kara farashin man fetur daga mako mai zuwa",
    "hi": "सरकार ने अगले हफ्ते से पेट्रोल की कीमत बढ़ाने की घोषणा की है",
    "th": "รัฐบาลประกาศขึ้นราคาน้ำมันตั้งแต่สัปดาห์หน้า",
}


def test_languages_that_share_a_script_are_told_apart_as_the_model_itself_would():
    odds = language_odds(pl.Series(list(SENTENCES.values())))
    found = likeliest_languages(odds, language_shares(odds)).tolist()
    assert found == list(SENTENCES) == [classify(sentence)[0] for sentence in SENTENCES.values()]


def test_urdu_from_an_arabic_keyboard_is_urdu_and_arabic_stays_arabic(urdu):
    typed = urdu["text"].str.replace_many(list("یکہ"), list("يكه")).append(pl.Series([SENTENCES["ar"]]))
    assert likeliest_languages(language_odds(typed), {}).tolist() == ["ur"] * len(urdu) + ["ar"]


@pytest.mark.parametrize("with_outlets", [True, False])
@pytest.mark.parametrize(
    ("sample", "boilerplate"), [("english", ["WhatsApp Print", "News Desk"]), ("urdu", ["واٹس ایپ پرنٹ", "نیوز ڈیسک"])]
)
def test_share_bars_and_datelines_go_and_the_news_stays(request, sample, boilerplate, with_outlets):
    articles = request.getfixturevalue(sample)
    known = articles if with_outlets else articles.with_columns(source=pl.lit(None, pl.String))
    news = Documents(articles, Documents.fit(known).analyser).without_boilerplate()["text"]
    has_boilerplate = articles["text"].str.contains_any(boilerplate)
    assert has_boilerplate.sum() == 30
    assert not news.str.contains_any(boilerplate).any()
    unwrapped = articles["text"].str.replace_all(r"\s+", " ")
    assert all(cut in whole and len(cut) > len(whole) - 70 for cut, whole in zip(news, unwrapped, strict=True))
    assert news.filter(~has_boilerplate).equals(unwrapped.filter(~has_boilerplate))


def test_a_share_bar_inside_a_sentence_goes(english):
    bar = "click here to send this page to a friend by email"
    plain = english.filter(~pl.col("source").is_in(["Harbour Times", "Margalla Post"]))
    glued = plain.with_columns(pl.col("text").str.replace(r"^((?:\S+ ){40})", "${1}" + bar + " "))
    texts = Documents.fit(glued)
    assert "friend" not in texts.words.terms.gather(texts.words.term_ids).to_list()
    assert not Documents(glued, texts.analyser).without_boilerplate()["text"].str.contains("friend by").any()


def test_a_short_share_bar_below_one_sections_headlines_goes(english):
    is_sport = pl.col("section") == english["section"][0]
    barred = pl.col("text").str.replace(r"^((?:\S+ ){22})", "${1}ShareTweetMail Comments More ")
    glued = english.with_columns(pl.when(is_sport).then(barred).otherwise("text"))
    assert (
        not Documents(glued, Documents.fit(glued).analyser)
        .without_boilerplate()["text"]
        .str.contains("ShareTweet")
        .any()
    )


def test_a_story_that_many_outlets_copy_is_not_boilerplate(english):
    story = english.filter(pl.col("source") == "Indus Courier").head(1)
    copies = pl.concat(story.with_columns(pl.col("text") + f" Edition {number}.") for number in range(40))
    analyser = Documents.fit(pl.concat([english, copies])).analyser
    assert Documents(story, analyser).without_boilerplate()["text"].equals(story["text"].str.replace_all(r"\s+", " "))


def test_a_long_share_bar_goes_although_few_articles_have_it(invent, english):
    bar = (
        "Share this post by mail or on any of these networks, or copy its address from the box below. "
        "These are outside links and each will open in a new window."
    )
    reports = english.unique("event", keep="first", maintain_order=True)["text"][:12]
    texts = [*invent(300)[0], *(f"{bar} {text}" for text in reports)]
    articles = pl.DataFrame({"text": texts}).with_columns(title=pl.lit(""), source=pl.lit(""))
    assert not Documents.fit(articles).without_boilerplate()["text"].str.contains("outside links").any()
