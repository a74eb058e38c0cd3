import random

import polars as pl
import pytest

import khabar


def passage(seed, words=50):
    dice = random.Random(seed)
    return " ".join("".join(dice.choices("abcdefghijklmnop", k=6)) for _ in range(words)) + "."


def article(seed):
    return "\n".join(passage(f"{seed} {part}") for part in range(3))


def verdicts(texts, **options):
    dropped = khabar.clean(pl.DataFrame({"title": "News", "text": texts}), **options).dropped
    return {int(id): (step, repeats) for id, step, repeats in dropped.select("id", "step", "repeats").rows()}


def test_each_step_drops_its_rows(urdu, english):
    good = [article(seed) for seed in range(6)]
    bad = [
        "",
        good[0] + " caf\ufffd",
        f"{urdu['text'][0]} {english['text'][0]}",
        "Too short.",
        f"<p>{good[1].upper()}</p>",
    ]
    copies = ["LAHORE (Wire), 3 May 2024: " + good[2], good[3].rpartition("\n")[0], good[3].rpartition("\n")[0]]
    assert verdicts(good + bad + copies) == {
        7: ("incomplete", None),
        8: ("malformed", None),
        9: ("code-mixed", None),
        10: ("short", None),
        11: ("duplicates", "2"),
        12: ("near-duplicates", "3"),
        13: ("near-duplicates", "4"),
        14: ("duplicates", "4"),
    }
    assert verdicts(good + good, keep="duplicates") == {}


@pytest.mark.parametrize("misread_as", ["latin-1", "cp1256"])
def test_text_read_in_the_wrong_encoding_is_malformed(urdu, misread_as):
    garbled = urdu["text"][0].encode().decode(misread_as)
    assert verdicts([*urdu["text"][1:4], garbled]) == {4: ("malformed", None)}


@pytest.mark.parametrize("count", [2, 40])
def test_a_shared_boilerplate_makes_no_copy(count):
    assert verdicts([passage(seed, 30) + passage("footer", 400) for seed in range(count)]) == {}


def test_a_copy_is_found_inside_another_outlets_boilerplate():
    texts = [article(seed) + passage(f"footer {seed // 20}", 200) for seed in range(40)]
    assert verdicts([*texts, article(0) + passage("footer 1", 200)]) == {41: ("near-duplicates", "1")}


def test_new_figures_in_old_sentences_make_no_copy():
    assert verdicts([f"{article(1)} Gold rose {day} to {day}00. {passage(2)}" for day in (11, 12)]) == {}


def test_a_round_up_does_not_join_its_reports():
    assert 3 not in verdicts([article(1), article(1) + " " + article(2), article(2)])


def test_reports_of_one_event_stay_and_nothing_is_lost(english):
    result = khabar.clean(english)
    assert result.dropped.select("id", "repeats").rows() == [("en-009", "en-007"), ("en-015", "en-014")]
    assert result.articles.equals(english.filter(~pl.col("id").is_in(["en-009", "en-015"])))
    assert result.steps["dropped"].sum() == 2
    assert result.categories["articles"].sum() == 73


@pytest.mark.parametrize("column", ["title", "text"])
def test_headlines_are_not_too_short(urdu, column):
    headlines = urdu.select(pl.col("title").alias(column))
    assert len(khabar.clean(headlines).articles) == len(urdu)
    with pytest.raises(khabar.KhabarError, match="--min-words"):
        khabar.clean(headlines, paper=1)


def test_chinese_is_counted_in_words():
    assert verdicts(["北京今天下雨，气温很低。" * 30, "上海的股票市场上涨了。" * 30, "下雨了。"]) == {
        3: ("short", None)
    }


def test_paper_one_keeps_one_language(urdu, english):
    assert verdicts([*urdu["text"][:3], english["text"][0]], paper=1) == {4: ("other-languages", None)}


@pytest.fixture(scope="module")
def uneven():
    return pl.DataFrame({"text": [article(seed) for seed in range(60)], "category": list("aaabbc") * 10})


@pytest.mark.parametrize(
    ("options", "sizes"),
    [({"balance": True}, [10, 10, 10]), ({"size": 13}, [7, 4, 2]), ({"balance": True, "size": 8}, [3, 3, 2])],
)
def test_subsets(uneven, options, sizes):
    result = khabar.clean(uneven, **options)
    assert result.categories["articles"].to_list() == sizes
    assert result.categories["words"].sum() == 150 * sum(sizes)
    assert len(result.dropped.filter(step="subset")) == 60 - sum(sizes)


def test_the_seed_fixes_the_subset_and_a_smaller_one_lies_inside_it(uneven):
    small, large, other = (
        set(khabar.clean(uneven, size=n, seed=s).articles["id"]) for n, s in [(12, 0), (30, 0), (30, 1)]
    )
    assert small < large != other


def test_raters_see_no_label_and_the_key_joins_back(uneven):
    result = khabar.clean(uneven, rater_sample=4)
    assert not {"id", "label", "category"} & set(result.raters.columns)
    joined = result.raters.join(result.key, on="item").join(result.articles, on=["id", "text"])
    assert sorted(joined.filter(label=pl.col("category"))["label"]) == sorted("abc" * 4)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"size": 31, "balance": True}, "'c' has 10"),
        ({"label_column": "kind"}, "no column 'kind'"),
        ({"remove": "htm"}, "choose from"),
        ({"remove": "html", "keep": "html"}, "both"),
        ({"paper": 5}, "--paper"),
        ({"size": 0}, "--size"),
        ({"require": "url"}, "--require"),
    ],
)
def test_refusals(uneven, options, cause):
    with pytest.raises(khabar.KhabarError, match=cause):
        khabar.clean(uneven, **options)


@pytest.mark.parametrize("name", ["news.csv", "news.dropped.csv"])
def test_no_output_replaces_the_input(uneven, tmp_path, name):
    uneven.write_csv(tmp_path / name)
    with pytest.raises(khabar.KhabarError, match="part of the input"):
        khabar.clean(tmp_path / name).save(tmp_path / "news.csv")
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_one_short_text():
    assert khabar.clean(["Rain fell"]).articles.rows() == [("1", "Rain fell")]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("At least 14 people died", "At least 41 people died"),
        ("14 died in Quetta: police", "41 died in Quetta: police"),
        ("Then 14 died and 41 fled", "Then 41 died and 14 fled"),
        ("At least fourteen people died", "At least forty people died"),
        ("It costs 2 million rupees", "It costs 2 billion rupees"),
        ("کم از کم ۱۴ افراد ہلاک", "کم از کم ۴۱ افراد ہلاک"),
        ("کم از کم چودہ افراد ہلاک", "کم از کم اکتالیس افراد ہلاک"),
        ("The minister will resign", "The minister will not resign"),
        ("وزیر استعفیٰ نہیں دیں گے", "وزیر استعفیٰ دیں گے"),
    ],
)
@pytest.mark.parametrize("layout", ["{0} {1} {2}", "{1} {0} {2}", "{1} {2} {0}"])
def test_a_correction_stays_and_its_own_copy_goes(before, after, layout):
    texts = [layout.format(claim, article(1), article(2)) for claim in (before, after, after)]
    assert verdicts(texts) == {3: ("duplicates", "2")}


@pytest.mark.parametrize(
    "datelines",
    [
        ("LAHORE, May 3 (Wire) - ", "LAHORE, May 4 (Wire) - "),
        ("لاہور (92 نیوز) ", "لاہور (24 نیوز) "),
        ("لاہور، 3 مئی 2024: ", "لاہور، 4 مئی 2024: "),
    ],
)
def test_the_figures_of_a_dateline_or_a_cut_paragraph_make_no_correction(datelines):
    body = f"At least 14 people died. {article(1)}"
    texts = [f"{datelines[0]}{body}\nAnother 30 were not found.", datelines[1] + body.replace("14", "۱۴")]
    assert verdicts(texts) == {2: ("near-duplicates", "1")}


def test_english_terms_do_not_make_urdu_code_mixed(urdu):
    words = " ".join(urdu["text"][:2]).split()[:90]
    terms = ["IMF program", "current account deficit", "State Bank of Pakistan", "policy rate"] * 3
    for place, term in enumerate(terms):
        words[7 * place] += f" {term}"
    texts = [*urdu["text"][3:6], " ".join(words)]
    assert verdicts(texts) == {}
    assert verdicts(texts, paper=2) == {4: ("code-mixed", None)}
