"""All the reports here are model-written."""

from datetime import datetime

import polars as pl
import pytest

import khabar
from khabar.analysis.documents import Documents
from khabar.analysis.updates import stated_figures, with_overtaken
from khabar.summaries import groups
from khabar.summaries.quotes import DISPUTES, story_disputes, story_quotes

DETAILS = (
    " Rescue teams from three districts searched the river with boats until dusk."
    " The ferry had left the eastern bank soon after dawn with traders bound for the weekly market."
    " Survivors described a sudden wind that tipped the crowded upper deck."
    " The transport ministry has ordered an inquiry into the licence of the operator."
)
FIRST = ("Ferry sinks near Dalpur, 12 killed", "A ferry sank near Dalpur on Monday, killing 12 people." + DETAILS)
HIGHER = ("Dalpur ferry sinks, 15 killed", "At least 15 people died when a ferry sank near Dalpur on Monday.")
LATER = ("Dalpur ferry toll rises to 41", "The death toll from the Dalpur ferry disaster rose to 41 on Monday night.")
NO_TOLL = ("Ferry sinks near Dalpur", FIRST[1])
REACTION = ("President mourns", "The president sent condolences after 12 people died on the Dalpur ferry.")


def at(hour, minute=0, day=3):
    return datetime(2025, 3, day, hour, minute)


def story(*reports, headline=0, language="en", outlets="ABCD"):
    articles = pl.DataFrame(reports, {"title": pl.String, "text": pl.String, "date": pl.Datetime}, orient="row")
    articles = articles.with_row_index("row").with_columns(
        key="row",
        story=pl.lit(0, pl.Int64),
        source=pl.Series(list(outlets[: len(reports)])),
        copy_of=None,
        typicality=1.0,
        headline_score=(pl.col("row") == headline).cast(pl.Float64),
    )
    return Documents.fit(articles, language=language)


def summary(*reports, **options):
    return story_quotes(story(*reports, **options))["text"].to_list()


def test_the_summary_leads_with_the_opening_of_the_headlines_report():
    warning = ("Storm warning", "Forecasters expect a storm to reach the Dalpur ferry crossing on Monday.", at(1))
    sentences = summary(warning, (*FIRST, at(9)), headline=1)
    assert sentences[0] == "A ferry sank near Dalpur on Monday, killing 12 people."
    assert len(sentences) == 3
    assert warning[1] not in sentences


@pytest.mark.parametrize("dates", [(at(9), at(20), at(22)), (at(0), at(0), at(0)), (None, None, None)])
@pytest.mark.parametrize("headline", [0, 1])
def test_only_the_latest_toll_is_given_though_a_reaction_repeats_the_first(dates, headline):
    reports = [(*report, date) for report, date in zip([NO_TOLL, LATER, REACTION], dates, strict=True)]
    text = " ".join(summary(*reports, headline=headline))
    assert "41" in text
    assert "12" not in text


def test_the_latest_report_is_quoted_though_its_injured_are_fewer():
    first = ("Ferry sinks near Dalpur", "A ferry sank near Dalpur, killing 12 and injuring 50.", at(0))
    later = ("Ferry inquiry opens", "The Dalpur ferry wreck left 41 dead and 21 injured.", at(0))
    assert summary(first, later) == [later[1]]


def test_a_sentence_with_no_speaker_does_not_lead():
    text = "He said that the ferry near Dalpur was old. A ferry sank near Dalpur on Monday."
    assert summary((NO_TOLL[0], text, at(9))) == ["A ferry sank near Dalpur on Monday."]


def test_a_toll_falls_when_a_later_report_corrects_it():
    correction = ("Ferry toll corrected", "Police revised the Dalpur ferry death toll to 9.", at(20))
    text = " ".join(summary((*NO_TOLL, at(9)), correction))
    assert "to 9" in text
    assert "12" not in text


def test_another_events_toll_is_neither_quoted_nor_taken_for_the_latest():
    background = ("Ferry safety doubted", "Last year 90 people died when a ferry sank near Dalpur.", at(20))
    text = " ".join(summary((*FIRST, at(9)), background))
    assert "12" in text
    assert "90" not in text


def test_an_urdu_summary_has_the_latest_toll_alone():
    first = ("دالپور میں کشتی ڈوب گئی", "دالپور کے قریب کشتی ڈوبنے سے بارہ افراد ہلاک ہو گئے۔", at(9))
    later = ("کشتی حادثہ", "دالپور کشتی حادثے میں ہلاک ہونے والوں کی تعداد ۴۱ ہو گئی ہے۔", at(20))
    assert summary(first, later, language="ur") == [later[1]]


def test_a_changing_figure_is_followed_in_a_language_with_no_lists():
    plain = ("Naufrage à Dalpur", "Le naufrage d'un bac a fait 12 morts lundi à Dalpur.", at(9))
    first = ("Dalpur : 12 morts", "Un bac a coulé lundi matin, faisant 12 morts.", at(10))
    later = ("Le bilan monte", "Le naufrage de Dalpur a fait 41 morts, selon la police.", at(20))
    assert summary(plain, first, later, language="fr") == [later[1]]


def test_a_standfirst_does_not_lead_and_is_not_said_twice():
    aside = "ماہی گیروں کے مطابق دریا میں پانی کا بہاؤ معمول سے بہت تیز تھا۔"
    lead = "دالپور کے قریب مسافروں سے بھری کشتی دریا میں ڈوب گئی ہے۔"
    assert summary(("حادثہ", f"{aside} {lead} {aside}", at(9)), language="ur") == [lead, aside]


@pytest.mark.parametrize(
    "debris",
    [
        "٭ کشتی کا سفر خطرناک کیوں ہے حکام نے دریا پر نیا پل بنانے کا اعلان کیا ہے۔",
        "کشتی کا سفر خطرناک ٭ دالپور کا پل حکام نے تحقیقات کا حکم دیا ہے۔",
        "دالپور کی کشتی کی ویڈیو https://example.org/a پر موجود ہے۔",
        "یہ بھی پڑھیں: دالپور میں کشتی کا سفر خطرناک کیوں ہے۔",
        "Sana Gul reports for the Urdu service from Dalpur.",
    ],
)
def test_page_debris_is_not_quoted(debris):
    news = ["دالپور کے قریب مسافروں سے بھری کشتی دریا میں ڈوب گئی ہے۔", "غوطہ خور شام تک پانی میں تلاش کرتے رہے۔"]
    text = f"دریا کا کنارہ Print {news[0]} {debris} {news[1]}"
    assert summary(("دالپور میں کشتی ڈوب گئی", text, at(9)), language="ur") == news


@pytest.mark.parametrize(("title", "expected"), [("Ferry sinks", ["Ferry sinks"]), ("", [])])
def test_a_story_of_nothing_but_a_caption_gets_its_title_or_nothing(title, expected):
    assert summary((title, "Boats wait at the bank of the river in this file photo.", at(9))) == expected


def test_a_summary_of_a_group_never_has_two_tolls():
    table = pl.DataFrame([FIRST, HIGHER, LATER], ["title", "text"], orient="row").with_columns(event=1)
    text = khabar.summarize(table, group_by="event", sentences=6)[0]
    assert sum(toll in text for toll in ("12", "15", "41")) == 1


@pytest.mark.parametrize("dates", [(at(9), at(9, 40)), (at(0), at(0))])
def test_outlets_that_disagree_at_one_time_are_both_quoted(dates):
    disputes = story_disputes(story((*FIRST, dates[0]), (*HIGHER, dates[1])))
    assert disputes.schema == pl.Schema(DISPUTES)
    assert disputes["text"].to_list() == [FIRST[1].removesuffix(DETAILS), HIGHER[1]]
    assert disputes["dispute"].n_unique() == 1


def test_two_sentences_that_disagree_on_two_tolls_are_one_dispute():
    assert len(story_disputes(story(("12 dead, 40 hurt", "", at(9)), ("15 dead, 30 hurt", "", at(9))))) == 2


def test_a_title_is_quoted_in_a_dispute_if_the_text_has_no_toll():
    disputes = story_disputes(story((FIRST[0], "", at(9)), (*HIGHER, at(9))))
    assert disputes.select("field", "text").rows() == [("title", FIRST[0]), ("text", HIGHER[1])]


@pytest.mark.parametrize(
    ("reports", "outlets"),
    [
        pytest.param([(*FIRST, at(9)), (*HIGHER, at(12))], "AB", id="hours apart"),
        pytest.param([(*FIRST, at(9)), (*HIGHER, at(9, 30))], "Aa", id="one outlet"),
        pytest.param([(*FIRST, at(9)), (*HIGHER, at(9)), (*LATER, at(20))], "ABC", id="settled"),
        pytest.param([(*FIRST, at(0)), (*LATER, at(0))], "AB", id="said to rise"),
        pytest.param([(*FIRST, None), (*HIGHER, None)], "AB", id="undated"),
        pytest.param([(*FIRST, at(9)), ("At least 12 dead", "", at(9))], "AB", id="at least"),
        pytest.param([("About 900 dead", "", at(9)), ("877 dead", "", at(9))], "AB", id="about"),
        pytest.param([(*FIRST, at(9)), ("Two sailors killed", "", at(9))], "AB", id="a part"),
    ],
)
def test_figures_that_do_not_contradict_each_other_are_no_dispute(reports, outlets):
    assert story_disputes(story(*reports, outlets=outlets)).is_empty()


LEAD = "A ferry sank near Dalpur on Monday."
NEXT = "Rescue teams from three districts searched the river with boats until dusk."
THIRD = "The ferry had left the eastern bank soon after dawn with traders bound for the weekly market."


def overtaken_titles(*reports):
    documents = story(*reports)
    figures = with_overtaken(stated_figures(documents, documents.articles["story"].to_numpy()))
    return figures.filter("in_title", "is_overtaken")["article"].to_list()


def test_the_lead_is_followed_by_the_next_sentences_of_its_report_and_by_no_other_report():
    profile = ("Village mourns", "Amina was a student at the college across the river from Dalpur.", at(20))
    assert summary((NO_TOLL[0], LEAD + DETAILS, at(9)), profile) == [LEAD, NEXT, THIRD]


@pytest.mark.parametrize("gap", ["The owner wrote on his page:", "Who checks the boats?", "It left 12 people dead."])
def test_the_summary_ends_where_a_sentence_of_the_report_has_to_be_left_out(gap):
    text = f"{LEAD}\n{gap}\nNobody has done so for years, and nothing will change."
    sentences = summary((NO_TOLL[0], text, at(9)), (*LATER, at(20)))
    assert sentences == [LEAD, LATER[1]]


def test_a_caption_between_two_sentences_is_passed_over():
    text = f"{LEAD}\nBoats wait at the bank in this file photo.\n{NEXT}"
    assert summary((NO_TOLL[0], text, at(9))) == [LEAD, NEXT]


def test_what_stands_above_the_dateline_does_not_lead():
    text = f"Divers look for the ferry that sank near Dalpur.\nDALPUR — {LEAD}\n{NEXT}"
    assert summary((NO_TOLL[0], text, at(9))) == [LEAD, NEXT]


def test_the_middle_of_a_paragraph_does_not_lead():
    first = "The minister launched a measles campaign on Tuesday."
    text = f"{first} The long drive aims to reach nine million children.\nClinics will stay open late."
    assert summary(("Measles drive aims to reach nine million children", text, at(9)))[0] == first


@pytest.mark.parametrize("start", ["A similar ferry sank near Dalpur.", "“The Dalpur ferry was old,” a trader said."])
def test_a_report_that_has_lost_its_opening_leaves_the_lead_to_another(start):
    assert summary((NO_TOLL[0], start + DETAILS, at(20)), ("Boat lost", LEAD, at(9))) == [LEAD]


def test_an_earlier_report_leads_if_the_headlines_report_has_no_news():
    notice = "Nothing on this site may be copied or stored without written leave from its owners. " * 5
    assert summary((NO_TOLL[0], notice, at(20)), ("Boat lost", LEAD, at(9))) == [LEAD]


def test_a_toll_that_no_title_gives_is_not_spliced_in():
    aside = ("River trade slows", "Trade on the river has slowed. A bus crash in the hills killed 10 people.", at(20))
    assert summary((NO_TOLL[0], LEAD, at(9)), aside) == [LEAD]


@pytest.mark.parametrize(
    "aside", ["The owner also ran a barge that left 50 dead.", "It was sunk in revenge for a raid that left 20 dead."]
)
def test_another_events_toll_below_a_reports_opening_is_not_the_latest(aside):
    assert "12" in summary((*FIRST, at(9)), ("Ferry lost", f"{LEAD} {aside}", at(20)))[0]
    assert overtaken_titles((*FIRST, at(9)), ("Ferry lost", f"{LEAD} {aside}", at(20))) == []


@pytest.mark.parametrize(
    ("first", "later", "overtaken"),
    [
        ("Dozens dead", "140 dead", [0]),
        ("Dozens dead", "41 dead", []),
        ("About 900 dead", "About 1,000 dead", [0]),
        ("About 900 dead", "920 dead", []),
    ],
)
def test_a_loose_toll_is_overtaken_by_one_that_has_outgrown_it(first, later, overtaken):
    assert overtaken_titles((first, "", at(9)), (later, "", at(20))) == overtaken


def test_no_sentence_is_cut_short_where_the_reading_of_a_long_report_stops():
    documents = story((NO_TOLL[0], LEAD + DETAILS, at(9)))
    assert documents.first_sentences(len(LEAD + NEXT) + 20)["text"].to_list() == [LEAD, NEXT]


def test_batches_change_no_quote_and_no_dispute(monkeypatch):
    reports = story((*FIRST, at(9)), (*HIGHER, at(9, 30))).articles
    stories = pl.concat([reports.with_columns(story=pl.lit(number, pl.Int64)) for number in (7, 2, 4)])
    documents = Documents.fit(stories.sort("source").with_columns(row=pl.row_index()), language="en")
    quotes = story_quotes(documents)
    disputes = story_disputes(documents)
    assert disputes.select("story", "dispute").unique(maintain_order=True).rows() == [(2, 0), (4, 1), (7, 2)]
    monkeypatch.setattr(groups, "BATCH_LETTERS", 100)
    assert story_quotes(documents).equals(quotes)
    assert story_disputes(documents).equals(disputes)
