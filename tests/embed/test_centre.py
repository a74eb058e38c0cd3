import numpy as np
import pytest

from khabar.embed.centre import LanguageCentres

AXES = np.eye(6, dtype=np.float32)
SUBJECTS = np.tile([0, 1], 50)
LANGUAGES = np.repeat(["ur", "en"], 50)
VALUES = AXES[SUBJECTS] + 2 * AXES[2 + (LANGUAGES == "en")]


def test_texts_meet_by_subject_rather_than_language():
    centred = LanguageCentres.fit(VALUES, LANGUAGES).apply(VALUES, LANGUAGES)
    assert centred[0] @ centred[50] > 0.8
    assert centred[0] @ centred[1] < 0


def test_a_row_alone_gets_what_it_gets_among_others():
    values = np.random.default_rng(0).random((100, 384), np.float32)
    centres = LanguageCentres.fit(values, LANGUAGES)
    assert np.array_equal(centres.apply(values[60:61], LANGUAGES[60:61])[0], centres.apply(values, LANGUAGES)[60])


def test_a_lone_text_keeps_its_subject():
    values = np.vstack([VALUES, VALUES[:1]])
    languages = np.append(LANGUAGES, "ps")
    lone = LanguageCentres.fit(values, languages).apply(values, languages)[-1]
    assert lone[0] > 0 > lone[1]


@pytest.mark.parametrize("copies", [1, 2, 500])
def test_a_corpus_of_one_text_keeps_its_direction(copies):
    values = np.tile(AXES[0], (copies, 1))
    languages = np.repeat("ur", copies)
    assert LanguageCentres.fit(values, languages).apply(values, languages)[0] == pytest.approx(AXES[0])


def test_an_unseen_language_uses_the_overall_mean():
    centres = LanguageCentres.fit(VALUES, LANGUAGES)
    expected = VALUES[0] - centres.overall
    assert centres.apply(VALUES[:1], np.array(["fr"]))[0] == pytest.approx(expected / np.linalg.norm(expected))
