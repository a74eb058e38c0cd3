from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import khabar
from khabar.text.segmenting import SHIPPED, segment
from khabar.train.crf import boundary_f1, without_spaces

SENTENCE = "حکومت نے کہا کہ اس سال ملک میں قیمتیں کم ہوں گی"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (SENTENCE.replace(" ", ""), SENTENCE),
        ("وزیر نےکہا کہ کام جاری ہےاور جلد مکمل ہوگا۔", "وزیر نے کہا کہ کام جاری ہے اور جلد مکمل ہوگا۔"),
        ("حکومتنے فیصلہ کیا", "حکومت نے فیصلہ کیا"),
        ("اس مو قع پر صدر نے خطاب کیا", "اس موقع پر صدر نے خطاب کیا"),
        ("ٹیم نے165رنز بنائے", "ٹیم نے 165 رنز بنائے"),
        ("وزير نےكہا", "وزير نے كہا"),
    ],
)
def test_missing_and_stray_spaces_are_mended(typed, meant):
    assert khabar.segment(typed) == meant


@pytest.mark.parametrize(
    "text",
    [
        "",
        SENTENCE,
        "بابر اور وکٹ کیپر کابل کے اسکولوں میں گئے",
        "قیمت 1,250.75 روپے، یعنی 3.5% زیادہ (iPhone15 Pro) ہے۔",
        "2013ء میں 20ویں بار",
        "پہلی  سطر\r\n\tدوسری\u00a0سطر ",
        "بات\u200cچیت جاری ہے",
        "https://example.org/حکومتنےکہاکہاسسالملکمیں",
        "Thequickbrownfoxjumpsoverthedog 12345678901234567890 新闻报道",
    ],
)
def test_what_is_right_or_is_not_urdu_stays(text):
    assert segment(text) == text


@given(st.lists(st.sampled_from([*SENTENCE.split(), *" \n\u200cِٓﷺۓ۔%7۷", "BBC", "قع", "مو "]) | st.text(max_size=2)))
def test_only_spaces_change_and_never_before_a_vowel_mark(pieces):
    text = "".join(pieces)
    result = segment(text)
    assert result.replace(" ", "") == text.replace(" ", "")
    assert [result.count(kept) for kept in ("BBC", " ِ", "77")] == [text.count(kept) for kept in ("BBC", " ِ", "77")]


def test_news_is_recovered_from_no_spaces_and_hardly_touched_when_right(urdu):
    texts = urdu["text"].head(8).to_list()
    assert boundary_f1([segment(without_spaces(text)) for text in texts], texts) > 0.85
    assert boundary_f1([segment(text) for text in texts], texts) > 0.995


def test_an_endless_line_is_cut_throughout():
    assert segment(SENTENCE.replace(" ", "") * 120) == " ".join([SENTENCE] * 120)


def test_threads_share_the_model():
    texts = [SENTENCE.replace(" ", "") * times for times in range(1, 9)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(segment, texts)) == [segment(text) for text in texts]


def test_what_is_not_text_is_refused():
    with pytest.raises(khabar.KhabarError, match="one string at a time"):
        segment([SENTENCE])


def test_the_shipped_model_is_small_and_credited():
    assert (SHIPPED / "segmenter.zip").stat().st_size < 2_000_000
    assert "Awais Athar" in (SHIPPED / "segmenter.NOTICE").read_text("utf-8")
