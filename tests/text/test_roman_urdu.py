"""Roman Urdu is one language. All the texts here are model-written."""

import polars as pl
import pytest

import khabar
from khabar.editions.display_language import direction, display_languages
from khabar.text.identify import language_odds, language_shares, likeliest_languages

HEADLINES = [
    "Imran Khan ki zamanat manzoor",
    "Petrol ki qeemat mein 10 rupay ka izafa",
    "Karachi mein shadeed barish, nizam e zindagi darham barham",
    "Pakistan ne India ko 5 wickets se hara diya",
    "Babar Azam ki century, Pakistan final me pohanch gaya",
    "Dollar phir mehnga ho gaya",
    "Sona sasta",
    "IMF program ke liye government ne new taxes laga diye",
    "Supreme Court ka election commission ko notice",
    "Lahore mein smog ke bais schools band",
    "Wazir e Azam ka daura e Cheen",
    "Bijli mazeed mehngi karne ki tayyari",
    "Stock market mein record tezi",
    "Mahira Khan ki nayi film ka trailer release",
    "PSL final aaj khela jayega",
    "State Bank ne interest rate kam kar dia",
    "Quetta dhamakay mein 4 afraad jaan bahaq",
    "Shaheen Afridi injury ki waja se series se bahar",
    "Mehngai ne awam ki kamar tor di",
    "PTI ka jalsa multavi",
    "Internet speed slow hone par users pareshan",
    "Budget 2025: salary class ko relief milne ka imkan",
    "Polio ka aik aur case samne aa gaya",
    "Sindh hukumat ka chutti ka elaan",
    "Match fixing scandal pr PCB ka action",
    "iPhone 16 ki price kya hogi",
    "Selab se faslein tabah",
    "Army chief ki Saudi wali ahad se mulaqat",
    "Gas load shedding k khilaf ehtijaj",
    "Board exams postpone hone ki khabrein fake hain",
]
ARTICLES = [
    (
        "Islamabad: Wafaqi hukumat ne petrol ki qeemat mein das rupay fi litre izafa kar diya hai. Wizarat e "
        "khazana ke mutabiq nai qeematon ka itlaq aaj raat se hoga."
    ),
    (
        "Finance minister ne press conference me kaha k current account deficit control me hai aur IMF ka "
        "next review successful rahe ga, lekin inflation abhi bhi high hai."
    ),
    (
        "Pakistan cricket team ne T20 series ke last match mein New Zealand ko six wickets se hara dia. "
        "Captain ne post match interview mein bowling attack ki performance ko excellent qarar dia."
    ),
    (
        "Met office k mutabiq aglay 24 ghanton me heavy rain expected hy, citizens ko unnecessary travel "
        "avoid krne ki hidayat ki gai hy"
    ),
]
OTHERS = {
    "Indonesian": ["Presiden tiba di Surabaya dan langsung menuju ke lokasi banjir", "Dia pergi ke pasar di pagi hari"],
    "Swahili": ["Rais amesema kwamba bei ya mafuta na ya chakula itashuka", "Timu ya taifa yashinda kombe la Afrika"],
    "Hausa": ["Shugaban kasa ya ce ba zai kara kudin man fetur ba", "Ko me ya sa farashin abinci ke tashi a Kano?"],
    "Yoruba": ["Ààrẹ sọ pé kò sí owó fún iṣẹ́ náà", "Ijoba ni ki awon osise pada si enu ise ni ojo Aje"],
    "Turkish": ["Bakan dedi ki fiyatlar ne zaman düşecek belli değil", "Ya seçim ya da yeni bir hükümet kurulacak"],
    "French": ["Le ministre ne se rendra pas à Lyon en mai", "Un pont emporté par la crue dans le sud du pays"],
    "English": ["Main road to Lahore shut as pay talks fail", "Ban Ki-moon says UN aid is below par"],
}


def languages_of(texts):
    odds = language_odds(pl.Series(texts))
    return likeliest_languages(odds, language_shares(odds)).tolist()


@pytest.mark.parametrize("texts", [HEADLINES, ARTICLES, ARTICLES[:1]])
def test_headlines_and_articles_are_roman_urdu_with_english_words_or_without(texts):
    assert set(languages_of(texts)) == {"ur-Latn"}


def test_roman_urdu_is_told_from_the_english_and_the_urdu_beside_it(english, urdu):
    english = english.filter(~pl.col("title").str.contains("Kaghaz ki Kashti"))  # a film's name in Roman Urdu
    languages = languages_of([*HEADLINES, *english["title"], *urdu["title"]])
    assert languages == ["ur-Latn"] * len(HEADLINES) + ["en"] * len(english) + ["ur"] * len(urdu)


@pytest.mark.parametrize("language", OTHERS)
def test_a_language_that_shares_its_short_words_is_not_taken_for_it(language):
    assert "ur-Latn" not in languages_of(OTHERS[language])


def test_topics_are_named_once_and_without_function_words():
    result = khabar.topics(HEADLINES + ARTICLES, 3)
    keywords = set(result.topics["keywords"].explode().str.to_lowercase())
    assert result.model.analyser.languages == ["ur-Latn"]
    assert result.model.space.embedder is None
    assert not result.topics["name"].str.contains("·").any()
    assert keywords
    assert keywords.isdisjoint(["ke", "ki", "ka", "hai", "mein", "ne", "se"])


def test_it_is_summarised_and_set_left_to_right():
    assert khabar.summarize(ARTICLES[0], sentences=1).language == "ur-Latn"
    assert direction(display_languages(HEADLINES[:1], ["ur-Latn"])[0]) == "ltr"
