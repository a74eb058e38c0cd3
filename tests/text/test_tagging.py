import pytest
from hypothesis import given
from hypothesis import strategies as st

import khabar

UNIVERSAL = "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X"


@pytest.mark.parametrize(
    ("language", "words", "tags"),
    [
        ("ur", "حکومت نے دو بڑے منصوبے شروع کیے ۔", "NOUN ADP NUM ADJ NOUN ADJ VERB PUNCT"),
        ("ur", "میں نے اس شہر میں وکیل کی مدد کی ۔", "PRON ADP DET NOUN ADP NOUN ADP NOUN VERB PUNCT"),
        ("ur", "ہم کتابیں پڑھ رہے ہیں", "PRON NOUN VERB AUX AUX"),
        ("ur", "پاكستان مےں ۲۰ خطرناک حملے ہُوئے", "PROPN ADP NUM ADJ NOUN VERB"),
        ("en", "The famous bank will cut 300 jobs in Leeds .", "DET ADJ NOUN AUX VERB NUM NOUN ADP PROPN PUNCT"),
        ("en", "They quickly opened the locked door", "PRON ADV VERB DET ADJ NOUN"),
        ("sw", "Watu 1,200 walifika !", "X NUM X PUNCT"),
    ],
)
def test_rules_tag_by_word_shape_and_context(language, words, tags):
    assert [tag for _, tag in khabar.tag(words.split(), language)] == tags.split()


@given(st.lists(st.text(max_size=6) | st.sampled_from(["کی", "میں", "to"])), st.sampled_from(["ur", "en", "zh"]))
def test_every_word_gets_one_universal_tag(words, language):
    tags = [tag for _, tag in khabar.tag(words, language)]
    assert len(tags) == len(words)
    assert set(tags) <= set(UNIVERSAL.split())


def test_a_text_is_split_into_words_numbers_and_marks():
    assert khabar.tag("قیمت 3.5 ہے۔") == [("قیمت", "NOUN"), ("3.5", "NUM"), ("ہے", "AUX"), ("۔", "PUNCT")]


def test_any_object_with_a_tag_method_replaces_the_rules():
    class Shouting:
        def tag(self, words):
            return [word.upper() for word in words]

    assert khabar.tag(["noun"], "ur", Shouting()) == [("noun", "NOUN")]


def test_what_is_not_text_is_refused():
    with pytest.raises(khabar.KhabarError, match="list of words"):
        khabar.tag([1, 2])
