import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import khabar
from khabar.analysis.sentences import LONGEST_SENTENCE
from khabar.summaries.groups import analyse_texts, summarise_groups
from khabar.summaries.options import Length

FLOOD = [
    "The river Swat flooded forty villages on Monday after a week of heavy rain.",
    "Engineers closed two bridges on the road to Kalam.",
    "Schools in the valley will stay shut until Friday.",
    "Farmers fear that the peach harvest is lost.",
]
SAILAB = [
    "دریائے سوات میں سیلاب سے چالیس دیہات زیر آب آ گئے۔",
    "انجینئروں نے کالام جانے والی سڑک کے دو پل بند کر دیے۔",
    "وادی کے اسکول جمعے تک بند رہیں گے۔",
]


def analysed(*texts):
    return analyse_texts(pl.DataFrame({"title": "", "text": list(texts), "source": ""}))


def at_every_length(text):
    return [khabar.summarize(text, words=words) for words in range(5, 90, 6)]


@pytest.mark.parametrize(
    ("opening", "news"),
    [
        *((opening, FLOOD) for opening in ["PESHAWAR: ", "MINGORA, Pakistan — ", "MINGORA, May 3 (Reuters) - "]),
        *((opening, FLOOD) for opening in ["Floods hit Swat\nBy Sana Gul\nMINGORA (AP) — ", "(Photo: Ali Jan/AFP) "]),
        *(
            (opening, SAILAB)
            for opening in [
                "سوات میں سیلاب کی تباہیپشاور(اے پی پی)",
                "پشاور: ",
                "ایڈیلیڈ : ",
                "مینگورہ(نمائندہ خصوصی)",
                "سوات ۔ 3 مئی (اے پی پی) ",
            ]
        ),
        *((opening, SAILAB) for opening in ["فائل فوٹو Print ", "سوات کا ایک پل (فائل فوٹو) Print تبصرے دیکھیں "]),
    ],
)
def test_a_lone_article_loses_its_dateline_and_credit(opening, news):
    assert khabar.summarize(opening + " ".join(news), ratio=1) == " ".join(news)


@pytest.mark.parametrize(
    "text",
    [
        "تحریک انصاف (پی ٹی آئی) رہنما آج لاہور پہنچ گئے۔",
        "خبر رساں ادارے (اے ایف پی) کے مطابق بارش رک گئی۔",
        "وزیر خزانہ: بجٹ جون میں آئے گا۔",
        "The State Bank (SBP) - the country's central bank - cut its rate.",
        "NASA - the space agency - put off the launch.",
        "KHAN: The dam is safe. MALIK: The dam is cracked.",
        "Print sales fell again last year.",
    ],
)
def test_a_real_opening_is_not_taken_for_a_dateline(text):
    assert khabar.summarize(text) == text


def test_a_dateline_is_cut_below_a_long_caption():
    caption = "A man rows past a shop. Two boys watch him. The shop sold tea. Its owner has left. (Ali Jan/AFP)"
    summary = khabar.summarize(f"{caption}\nMINGORA — {' '.join(FLOOD)}", ratio=1)
    assert FLOOD[0] in summary
    assert "MINGORA" not in summary


def test_captions_headings_and_invitations_are_left_out():
    caption = "Villagers wade through the flooded river Swat after heavy rain. (Ali Jan/Getty Images)"
    lines = [FLOOD[0], caption, "Villages flooded by the river", FLOOD[1], "Click here for more on the Swat flood."]
    assert khabar.summarize("\n".join(lines), ratio=1).splitlines() == [" ".join(FLOOD[:2])]


def test_a_share_bar_takes_its_caption_along_but_not_the_word_that_often_follows_it(english):
    plain = english.filter(~pl.col("source").is_in(["Harbour Times", "Margalla Post"])).with_row_index()
    bar = "Send this page Pinboard Mailbox Chatter Bookmark it for later "
    caption = pl.when(pl.col("index") % 5 == 0).then(pl.format("A view of pier {}. ", "index")).otherwise(pl.lit(""))
    plain = plain.with_columns(text=pl.when(pl.col("index") % 4 == 0).then("In " + pl.col("text")).otherwise("text"))
    summaries = khabar.summarize(plain.select(text=caption + bar + pl.col("text")), ratio=1)
    assert not any("Pinboard" in summary or "of pier" in summary for summary in summaries)
    whole = [news.startswith(summary.sentences[0].text) for summary, news in zip(summaries, plain["text"], strict=True)]
    assert all(whole)


@pytest.mark.parametrize(
    ("other", "speaker", "statement"),
    [
        (
            "Mayor Imtiaz Shah said the flood wall was safe.",
            "Engineer Rukhsana Bibi inspected it on Monday.",
            "She said the flood wall was cracked and the mayor had ignored the flood warnings.",
        ),
        (
            "Mayor Imtiaz Shah said the flood wall was safe.",
            "Engineer Rukhsana Bibi said that she disagreed.",
            '"The flood wall is cracked and the mayor ignored the flood warnings."',
        ),
        (
            "महापौर ने कहा कि बाढ़ का बांध सुरक्षित है।",
            "इंजीनियर रुखसाना ने सोमवार को जांच की।",
            "उन्होंने कहा कि बांध में दरार है और महापौर ने बाढ़ की चेतावनी नहीं सुनी।",
        ),
        (
            "میئر امتیاز شاہ نے کہا کہ سیلابی بند محفوظ ہے۔",
            "انجینئر رخسانہ بی بی نے پیر کو معائنہ کیا۔",
            "صحافیوں سے بات کرتے ہوئےاُنھوں نے کہا کہ سیلابی بند میں دراڑ ہے اور میئر غافل رہے۔",
        ),
        (
            "میئر امتیاز شاہ نے کہا کہ سیلابی بند محفوظ ہے۔",
            "انجینئر رخسانہ بی بی نے کہا کہ دراڑ پڑ چکی ہے۔",
            "ہمیں سیلابی بند کی مرمت کے لیے میئر سے رقم نہیں ملی۔",
        ),
    ],
)
def test_words_are_quoted_only_with_the_sentence_that_names_their_speaker(other, speaker, statement):
    summaries = at_every_length(f"{other} {speaker} {statement}")
    assert any(statement in summary for summary in summaries)
    assert all(f"{speaker} {statement}" in summary for summary in summaries if statement in summary)


@pytest.mark.parametrize(
    ("news", "quotation"),
    [
        (FLOOD, "The mayor told reporters: “Nobody warned the town. The flood rain came at night. Villages drowned.”"),
        (SAILAB, "میئر نے کہا: ’کسی نے خبر نہیں دی۔ سیلاب رات کو سوات پہنچا۔ لوگ سو رہے تھے۔‘"),
    ],
)
def test_a_quotation_is_taken_whole_or_not_at_all(news, quotation):
    summaries = at_every_length(" ".join([news[0], quotation, *news[1:]]))
    rests = [summary.replace(quotation, "") for summary in summaries]
    assert rests != summaries
    assert not any(word in rest for rest in rests for word in ["mayor", "night", "drowned", "میئر", "رات", "لوگ"])


def test_a_claim_comes_with_the_next_sentence_if_that_says_whose_it_is():
    claim, whose = "سوات میں سیلاب حکومت کی غفلت سے آیا۔", "یہ بات میئر امتیاز شاہ نے پیر کو کہی۔"
    summaries = at_every_length(" ".join([claim, whose, *SAILAB]))
    assert any(claim in summary for summary in summaries)
    assert all((claim in summary) == (whose in summary) for summary in summaries)


def test_an_opening_he_said_does_not_follow_another_articles_speaker():
    stray = "He said the river Swat flood was the fault of the villages."
    assert stray not in summarise_groups(analysed(" ".join(FLOOD), stray), [[0, 1]], Length(sentences=9))[0]


def test_copies_and_a_rewrite_say_nothing_twice():
    rewrite = "Forty villages were flooded by the river Swat on Monday. Troops sent boats from Nowshera."
    summary = summarise_groups(analysed(*[" ".join(FLOOD)] * 3, rewrite), [range(4)], Length(sentences=20))[0]
    assert len(summary.sentences) == 5
    assert summary.count("villages") == 1


def test_a_mixed_group_is_summarised_in_its_commonest_language():
    summary = summarise_groups(analysed(" ".join(FLOOD), SAILAB[0], " ".join(SAILAB[1:])), [range(3)], Length())[0]
    assert summary.language == "ur"
    assert {quote.text for quote in summary.sentences} == set(SAILAB)


@pytest.mark.parametrize("piece", ["word{} ", "雨下了{}天河水上涨", "x{}"])
def test_an_endless_sentence_is_cut(piece):
    text = "".join(piece.format(number) for number in range(3000))
    summary = khabar.summarize(text)
    assert text.startswith(summary) and 0 < len(summary) <= 2 * LONGEST_SENTENCE
    assert " " not in piece or text[len(summary)] == " "


@given(st.lists(st.text(st.sampled_from('ab A.۔ہ"“’(\n:字'), max_size=60) | st.text(), min_size=1, max_size=3))
def test_any_text_with_a_letter_gets_sentences_that_are_its_own_spans(texts):
    documents = analysed(*texts)
    for row, summary in enumerate(summarise_groups(documents, [[row] for row in range(len(texts))], Length())):
        assert bool(summary) == documents.articles["text"].str.contains(r"\p{L}")[row] == (summary.reason is None)
        assert all(texts[row][quote.start : quote.end] == quote.text for quote in summary.sentences)
        assert sorted(summary.sentences) == list(summary.sentences) and len(summary.sentences) <= 8
