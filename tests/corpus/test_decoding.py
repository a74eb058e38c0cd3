import json

import pytest

from khabar.corpus.decoding import decode, decode_page
from khabar.corpus.options import ReadOptions
from khabar.corpus.read import read_corpus
from khabar.corpus.readers import files
from khabar.errors import InputError

# Model-written sentences, parted by bars.
NEWS = [
    (
        "cp1254",
        "İstanbul'da şiddetli yağış nedeniyle liman kapatıldı.|"
        "Başkan, çalışmaların yarın başlayacağını söyledi.|"
        "Öğrenciler sınav sonuçlarını bekliyor.",
    ),
    (
        "cp1252",
        "Starker Regen führte zur Schließung des Hafens.|"
        "Die Bürger müssen höhere Gebühren zahlen.|"
        "Der Präsident äußerte sich später.",
    ),
    (
        "cp1252",
        "La pluie a fermé le port près de la côte.|"
        "Le président a déclaré que les élèves reviendraient à l’école.|"
        "Ça coûte très cher cette année.",
    ),
    (
        "cp1252",
        "El señor Peña ganó la copa en Bogotá.|¿Quién pagará la reparación del puerto?|La policía cerró más calles.",
    ),
    (
        "cp1252",
        "A população não recebeu informações sobre a eleição.|"
        "O porto de São Paulo está fechado.|"
        "Três irmãos já voltaram.",
    ),
    ("cp1252", "La città è stata colpita dalla pioggia.|Il porto però resterà chiuso lunedì.|Non c'è più tempo."),
    ("cp1252", "Havnen blev lukket på grund af kraftig blæst.|Færgen sejler først i morgen.|Børnene må blive hjemme."),
    (
        "cp1252",
        "This year’s budget is “tight”, she said.|"
        "It costs £5 – or €6 – at the café.|"
        "Señor Peña said it was 30° outside.",
    ),
    (
        "cp1250",
        "Ulewny deszcz zamknął port w Gdańsku.|"
        "Rząd ogłosił, że ceny wzrosną w przyszłym miesiącu.|"
        "Mieszkańcy Łodzi są zaniepokojeni.",
    ),
    (
        "cp1250",
        "Silný déšť uzavřel přístav v pondělí.|"
        "Vláda oznámila, že ceny příští měsíc vzrostou.|"
        "Občané čekají na odpověď.",
    ),
    (
        "cp1250",
        "Az erős eső miatt lezárták a kikötőt.|"
        "A kormány szerint az árak jövőre nőnek.|"
        "A tűzoltók egész éjjel dolgoztak.",
    ),
    (
        "cp1257",
        "Smarkus lietus uždarė Klaipėdos uostą.|"
        "Vyriausybė pranešė, kad kainos kitą mėnesį kils.|"
        "Žmonės laukia atsakymų.",
    ),
    (
        "cp1251",
        "Сильный дождь закрыл порт в понедельник.|Правительство объявило о росте цен.|Жители ждут ответа от властей.",
    ),
    (
        "cp1253",
        "Η δυνατή βροχή έκλεισε το λιμάνι τη Δευτέρα.|"
        "Η κυβέρνηση ανακοίνωσε νέα μέτρα.|"
        "Οι κάτοικοι περιμένουν απάντηση.",
    ),
    (
        "cp1256",
        "لاہور ميں بارش کے بعد سڑکيں بند|"
        "حکومت نے آج نئے بجٹ کا اعلان کر ديا ہے اور کہا ہے کہ تعليم پر خرچ بڑھے گا|"
        "ٹيم نے ميچ جيت ليا",
    ),
    ("cp1256", "أغلقت الأمطار الغزيرة الميناء يوم الاثنين.|أعلنت الحكومة عن ارتفاع الأسعار.|ينتظر السكان الرد."),
    ("gbk", "周一的大雨导致港口关闭。|政府宣布下个月物价将上涨。|居民正在等待有关部门的答复。"),
    ("cp932", "月曜日の大雨で港が閉鎖された。|政府は来月の値上げを発表した。|住民は回答を待っている。"),
    ("cp949", "월요일 폭우로 항구가 폐쇄되었다.|정부는 다음 달 물가 인상을 발표했다.|주민들은 답변을 기다리고 있다."),
]
TEXTS = [f"This year’s rain closed the port for {days} days" for days in range(30)]


@pytest.fixture(params=["small", "large"])
def either_size(request, monkeypatch):
    if request.param == "large":
        monkeypatch.setattr(files, "LARGE_BYTES", 0)
        monkeypatch.setattr(files, "BLOCK_BYTES", 150)


def written(texts, name):
    if name.endswith(".jsonl"):
        return "".join(json.dumps({"text": text}, ensure_ascii=False) + "\n" for text in texts)
    return "text\n" + "".join(f'"{text}"\n' for text in texts)


@pytest.mark.parametrize(("encoding", "news"), NEWS, ids=[f"{page}-{n}" for n, (page, _) in enumerate(NEWS)])
def test_older_encodings_are_read_right(encoding, news, save):
    texts = news.split("|")
    assert read_corpus(save(written(texts, "a.csv").encode(encoding))).articles["text"].to_list() == texts


def test_one_sentence_is_read_right_or_refused_with_its_line():
    for encoding, news in NEWS:
        for sentence in news.split("|"):
            try:
                text = decode(f"text\n{sentence}".encode(encoding), "a.csv")[0]
            except InputError as error:
                text = str(error)
            assert text == f"text\n{sentence}" or ("line 2" in text and "--encoding" in text)


@pytest.mark.usefixtures("either_size")
@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
def test_an_older_encoding_that_shows_late_in_the_file(name, save):
    texts = ["Rain closed the port"] * 600 + NEWS[0][1].split("|")
    assert read_corpus(save(written(texts, name).encode("cp1254"), name)).articles["text"].to_list() == texts


@pytest.mark.usefixtures("either_size")
@pytest.mark.parametrize("row", [0, 25])
@pytest.mark.parametrize(("name", "first_line"), [("a.csv", 2), ("a.jsonl", 1)])
def test_a_stray_byte_is_named_by_its_line_and_an_option_settles_it(name, first_line, row, save, refusal, said):
    path = save(written(TEXTS, name).encode().replace(b" %d days" % row, b" %d days\xe9" % row), name)
    assert f"line {first_line + row}," in refusal(path)
    assert "--encoding utf-8" in refusal(path)
    texts = read_corpus(path, ReadOptions(encoding="utf-8")).articles["text"].to_list()
    assert texts == [*TEXTS[:row], TEXTS[row] + "\ufffd", *TEXTS[row + 1 :]]
    assert said.text.count("(0xE9); it is replaced") == 1


def test_two_encodings_joined_end_to_end_are_refused(save, refusal):
    content = "text\nThis year’s rain\n".encode() + "L'été a été très sec à Liège\n".encode("cp1252")
    assert "line 3," in refusal(save(content))


@pytest.mark.parametrize("names", ["café in Bogotá, Hélène", "Peña, Søren, Müller and Zoë", "£5 for 3 m³"])
def test_foreign_names_in_english_stay_windows_1252(names):
    text = "It’s the harbour’s “worst” week, she said. " * 30 + names
    assert decode(text.encode("cp1252"), "a.txt") == (text, "cp1252")


def test_a_page_with_a_stray_byte_is_read_with_a_warning(said):
    pytest.importorskip("webencodings")
    assert decode_page("بارش ہوئی".encode()[:-1], name="a.html") == "بارش ہوئ\ufffd"
    assert "a.html, line 1," in said.text
