import pytest
from hypothesis import given
from hypothesis import strategies as st

from khabar.text.sentences import sentence_spans


def sentences(text, language):
    return [text[start:end].strip() for start, end in sentence_spans(text, language)]


@pytest.mark.parametrize(
    ("language", "gap", "expected"),
    [
        ("ur", "", ["جہاں بارش ہوتی ہے وہاں سیلاب آتا ہے۔", "کیوں؟"]),
        ("ur", " ", ["شرح 3.5 سے 3۔5 ہو گئی۔", "بینک خوش ہے۔"]),
        ("ur", " ", ["انہوں نے کہا: ”ہم تیار ہیں۔“", "پھر وہ چلے گئے۔"]),
        ("ur", " ", ["پی۔ سی۔ بی نے ٹیم چن لی۔", "میچ کل ہے۔"]),
        ("en", " ", ["Dr. Alvi cut the rate to 9.5 percent.", 'She said: "It was time."', "Shares rose."]),
        ("en", "\n", ["A heading", "A line that was\nwrapped by hand."]),
        ("hi", " ", ["बारिश हुई।", "नदी भर गई।"]),
        ("zh", "", ["他说：“下雨了。”", "“真的吗？”", "河水上涨。"]),
        ("am", " ", ["ዝናብ ጣለ።", "ወንዙ ሞላ፡፡", "ሰዎች ሸሹ።"]),
    ],
)
def test_sentences_end_where_a_reader_would_end_them(language, gap, expected):
    assert sentences(gap.join(expected), language) == expected


@pytest.mark.parametrize(
    ("language", "sentence"), [("en", "بارش ہو رہی ہے۔ "), ("ur", "بارش ہو رہی ہے۔ "), ("en", "Rain fell all day. ")]
)
def test_one_very_long_paragraph_loses_no_sentence(language, sentence):
    assert len(sentence_spans(sentence * 5000, language)) == 5000


@given(st.text() | st.text(st.sampled_from('ab Aبہ3.۔؟!"”“(\n\r。字🙂')), st.sampled_from(["en", "ur", "zh", "zxx"]))
def test_sentences_are_spans_that_cover_the_text(text, language):
    spans = sentence_spans(text, language)
    assert "".join(text[start:end] for start, end in spans) == text
    assert all(start < end for start, end in spans)


@pytest.mark.parametrize("space", ["\xa0", "\u2009", "\u2028", "\u3000"])
def test_an_odd_space_before_a_full_stop_counts_as_a_plain_one(space):
    text = "The children lack vitamin A . Doctors are worried."
    assert sentence_spans(text.replace(" .", f"{space}.")) == sentence_spans(text)
