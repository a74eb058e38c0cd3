import json
import random
import zipfile

import pytest

import khabar
from khabar.errors import InputError, ModelError, OutputError
from khabar.train.crf import boundary_f1, read_tagged

LEXICON = {"N": ["لڑکا", "استاد", "کسان"], "A": ["تیز", "خوب", "جلد"], "V": ["چلا", "بولا", "دوڑا"]}


@pytest.fixture
def sentences():
    dice = random.Random(0)
    return [[(dice.choice(LEXICON[tag]), tag) for tag in dice.sample("NAV", 3) * 2] for _ in range(40)]


@pytest.fixture
def treebank(tmp_path, sentences):
    path = tmp_path / "tags.tsv"
    path.write_text("\n\n".join("\n".join(map("\t".join, sentence)) for sentence in sentences), "utf-8")
    return path


@pytest.fixture
def model(treebank, tmp_path):
    return khabar.train_tagger(treebank, tmp_path / "model").path


def test_a_tagger_trains_from_the_command_line_and_repeats_in_python(command, treebank, model, tmp_path):
    run = command("train", "tagger", treebank, "--out", tmp_path / "again")
    assert "accuracy on the last 4 sentences: 1.000" in run.stdout
    assert (tmp_path / "again" / "tagger.zip").read_bytes() == model.read_bytes()
    assert khabar.tag("کسان تیز دوڑا", tagger=tmp_path / "again") == [("کسان", "N"), ("تیز", "A"), ("دوڑا", "V")]
    assert khabar.tag("", tagger=model) == []
    assert len(khabar.tag(["", "\0", "\ud800"], tagger=model)) == 3


def test_a_segmenter_trains_and_shares_a_folder_with_a_tagger(command, sentences, model, tmp_path):
    spaced = tmp_path / "spaced.txt"
    spaced.write_text("\n".join(" ".join(word for word, _ in sentence) for sentence in sentences), "utf-8")
    run = command("train", "segmenter", spaced, "--out", model.parent)
    assert "boundary F1 on the last 4 sentences: 1.000" in run.stdout
    assert khabar.segment("کسانتیزدوڑااستادخوببولا", model.parent) == "کسان تیز دوڑا استاد خوب بولا"
    assert sorted(path.name for path in model.parent.iterdir()) == ["segmenter.zip", "tagger.zip"]


def test_the_last_tenth_is_never_learnt(treebank, tmp_path):
    treebank.write_text("a\tX\nb\tY\n\n" * 9 + "c\tZ\n", "utf-8")
    assert khabar.train_tagger(treebank, tmp_path).score == 0


def test_boundary_f1_counts_spaces_inside_lines():
    assert boundary_f1(["ab c d", "e"], ["ab c\u200cd", "e"]) == pytest.approx(2 / 3)


def test_conllu_is_read_without_comments_ranges_and_empty_nodes(tmp_path):
    rows = [("1-2", "del", "_"), ("1", "de", "ADP"), ("2", "el", "DET"), ("2.1", "es", "AUX"), ("3", "#", "SYM")]
    lines = ["# text = del #", *(f"{number}\t{word}\t_\t{tag}" + "\t_" * 6 for number, word, tag in rows)]
    (tmp_path / "a.conllu").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    assert read_tagged(tmp_path / "a.conllu") == [(["de", "el", "#"], ["ADP", "DET", "SYM"])]


@pytest.mark.parametrize(
    ("train", "content", "complaint"),
    [
        ("train_tagger", "", "too few sentences"),
        ("train_tagger", "a\tX\nonly some prose\n", "Line 2 "),
        ("train_tagger", "a\tX\n\n" * 20, "distinct tags"),
        ("train_tagger", None, "cannot be read"),
        ("train_segmenter", "no Urdu here\n" * 20, "no spaced Urdu"),
    ],
)
def test_unfit_input_is_refused_and_the_earlier_model_stays(model, tmp_path, train, content, complaint):
    earlier = model.read_bytes()
    if content is not None:
        (tmp_path / "unfit.txt").write_text(content, "utf-8")
    with pytest.raises(InputError, match=complaint):
        getattr(khabar, train)(tmp_path / "unfit.txt", model.parent)
    assert model.read_bytes() == earlier


def test_the_input_is_never_overwritten(treebank, tmp_path):
    with pytest.raises(OutputError, match="cannot be written"):
        khabar.train_tagger(treebank, treebank)
    with pytest.raises(OutputError, match="is the input"):
        khabar.train_tagger(treebank.rename(tmp_path / "tagger.zip"), tmp_path)


def test_a_model_damaged_anywhere_is_refused_or_unharmed(model):
    whole, expected, refused = model.read_bytes(), khabar.tag("کسان دوڑا", tagger=model), 0
    for place in range(0, len(whole), 37):
        for damaged in (whole[:place], whole[:place] + bytes([whole[place] ^ 0xFF]) + whole[place + 1 :]):
            model.write_bytes(damaged)
            try:
                assert khabar.tag("کسان دوڑا", tagger=model) == expected
            except ModelError:
                refused += 1
    assert refused > len(whole) / 37


@pytest.mark.parametrize(
    ("changes", "kept", "complaint"), [({"format": 99}, None, "later khabar"), ({}, 200, "damaged")]
)
def test_a_later_format_and_cut_weights_are_named(model, changes, kept, complaint):
    with zipfile.ZipFile(model) as archive:
        about, weights = json.loads(archive.read("model.json")), archive.read("weights.crfsuite")
    with zipfile.ZipFile(model, "w") as archive:
        archive.writestr("model.json", json.dumps(about | changes))
        archive.writestr("weights.crfsuite", weights[:kept])
    with pytest.raises(ModelError, match=complaint):
        khabar.tag("کسان", tagger=model)


def test_a_tagger_is_not_taken_for_a_segmenter(model):
    with pytest.raises(ModelError, match="not a segmenter"):
        khabar.segment("کسان", model)
    with pytest.raises(ModelError, match="khabar train segmenter"):
        khabar.segment("کسان", model.parent)
