"""Text cleaning as the papers do it, for `khabar clean` and for whatever compares methods on cleaned text."""

from collections import Counter
from collections.abc import Iterator

import numpy as np
import polars as pl
from numpy.typing import NDArray

from khabar.parallel import thread_map
from khabar.progress import log
from khabar.text.cleaning.noise import REMOVERS, Change, single_spaces, standard_characters, urdu_letters, without_html
from khabar.text.cleaning_options import TextOptions
from khabar.text.identify import language_odds, language_shares, likeliest_languages
from khabar.text.languages.stems import lemmatiser, stemmer
from khabar.text.languages.stopwords import are_stop_words, stop_words
from khabar.text.normalise import fold
from khabar.text.tokeniser import WORD, space_out
from khabar.text.tuning import LANGUAGE
from khabar.types import Ints

BATCH = 2000
_REDUCERS = {"stems": stemmer, "lemmas": lemmatiser}
_DEFAULTS = TextOptions()


def clean_text(texts: pl.Series, options: TextOptions = _DEFAULTS) -> pl.Series:
    """Clean each text with the steps of `khabar clean`.

    Args:
        texts: A Polars series of texts, in any mix of languages.
        options: What to remove, and how to change the words. The default removes HTML, invisible marks, links and
            emoji. `PAPER_CLEANING[n]` in `khabar.text.cleaning_options` holds the steps of paper `n`.

    Returns:
        A cleaned text for each text, in the same order. A null stays null, and a text with nothing left is empty.
    """
    languages = languages_of(texts, options)
    note_gaps(languages, options)
    return clean_and_count(texts, options, languages)[0]


def languages_of(texts: pl.Series, options: TextOptions = _DEFAULTS) -> NDArray[np.str_]:
    """Give each text the language that the options name, or else the one that its start is written in."""
    if options.language or texts.is_empty():
        return np.full(len(texts), options.language or "")
    batches = texts.cast(pl.String).fill_null("").to_frame().iter_slices(BATCH)
    heads = (without_html(batch.to_series()).str.strip_chars().str.head(LANGUAGE.head_bytes) for batch in batches)
    odds = np.vstack([language_odds(REMOVERS["links"](head)) for head in heads])
    return likeliest_languages(odds, language_shares(odds))


def note_gaps(languages: NDArray[np.str_], options: TextOptions) -> None:
    """Warn of each language that lacks the stop words, stems or lemmas that the options ask for."""
    for language, count in Counter(languages.tolist()).most_common():
        if "stop-words" in options.remove and not stop_words(language):
            log.warning(f"There is no list of stop words for {language!r}: {count:,} of the texts keep theirs.")
        if options.roots in _REDUCERS and not _REDUCERS[options.roots](language):
            log.warning(f"There are no {options.roots} for {language!r}: {count:,} of the texts keep whole words.")


def clean_and_count(
    texts: pl.Series, options: TextOptions, languages: NDArray[np.str_]
) -> tuple[pl.Series, Counter[str]]:
    """Clean each text by the rules of its language, and count how many texts each step changed."""
    texts = texts.cast(pl.String)

    def clean(rows: Ints) -> tuple[pl.Series, Counter[str]]:
        batch = texts.gather(rows)
        changed = Counter[str]()
        for step, change in _steps(options, str(languages[rows[0]])):
            cleaned = change(batch)
            changed[step] = int((cleaned != batch).sum())
            batch = cleaned
        return single_spaces(batch), changed

    by_language = (np.flatnonzero(languages == language) for language in np.unique(languages))
    batches = [rows[start : start + BATCH] for rows in by_language for start in range(0, len(rows), BATCH)]
    if not batches:
        return texts, Counter()
    parts, changes = zip(*thread_map(clean, batches), strict=True)
    counts = Counter({step: sum(changed[step] for changed in changes) for step in changes[0]})
    return pl.concat(parts).gather(np.argsort(np.concatenate(batches))).alias(texts.name), counts


def _steps(options: TextOptions, language: str) -> Iterator[tuple[str, Change]]:
    removers = dict(REMOVERS)
    if language == "ur":
        removers["variants"] = lambda texts: urdu_letters(standard_characters(texts))
    yield from ((step, remover) for step, remover in removers.items() if step in options.remove)
    if options.lower:
        yield "lower case", lambda texts: _lower(texts, language)
    if "stop-words" in options.remove:
        yield "stop-words", lambda texts: _word_by_word(texts, lambda words: _blank_stop_words(words, language))
    if options.roots in _REDUCERS:
        yield options.roots, lambda texts: _word_by_word(texts, lambda words: _reduce(words, options, language))


def _lower(texts: pl.Series, language: str) -> pl.Series:
    dotted = {"İ": "i", "I": "ı" if language in ("tr", "az") else "i"}
    return texts.str.replace_many(dotted).str.to_lowercase()


def _blank_stop_words(words: pl.Series, language: str) -> pl.Series:
    return words.clone().scatter(np.flatnonzero(are_stop_words(fold(words), [language])), "")


def _reduce(words: pl.Series, options: TextOptions, language: str) -> pl.Series:
    if not (reducer := _REDUCERS[options.roots](language)):
        return words
    if language == "ur":
        words = REMOVERS["diacritics"](words)
    elif options.roots == "stems":
        words = _lower(words, language)  # Snowball's rules are written for lower case
    roots = pl.Series([reducer(word) if word else word for word in words], dtype=pl.String)
    return _lower(roots, language) if options.lower else roots


def _word_by_word(texts: pl.Series, change: Change) -> pl.Series:
    """Change each distinct word once, and keep what stands between the words."""
    pieces = texts.str.split(" ")
    distinct = pieces.explode().drop_nulls().unique()
    marks = space_out(distinct.clone()).str.extract_all(rf"{WORD}|(?s:.)")
    words = marks.explode().drop_nulls().unique()
    words = words.filter(words.str.contains(r"\p{L}"))
    changed = marks.list.eval(pl.element().replace(words, change(words))).list.join("")
    return pieces.list.eval(pl.element().replace(distinct, changed)).list.join(" ")
