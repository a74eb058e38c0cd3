"""Text cleaning as the papers do it, for `khabar clean` and for whatever compares methods on cleaned text."""

import html
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np
import polars as pl

from khabar.parallel import thread_map
from khabar.progress import log
from khabar.text.cleaning_options import TextOptions
from khabar.text.identify import language_odds, language_shares, likeliest_languages
from khabar.text.language_model import language_tables
from khabar.text.languages import word_list
from khabar.text.languages.stems import lemmatiser, stemmer
from khabar.text.languages.stopwords import are_stop_words, stop_words
from khabar.text.normalise import DECORATION, VOWEL_MARKS, fold
from khabar.text.tokeniser import ENTITY, LINK, TAG, WORD, space_out
from khabar.text.tuning import LANGUAGE
from khabar.types import Floats, Ints, Languages

Change = Callable[[pl.Series], pl.Series]

_UNSEEN = r"(?is)<script\b.*?</script>|<style\b.*?</style>|<!--.*?-->|<!doctype[^>]*>"
_BLOCK_TAG = r"(?i)</?(?:p|br|div|li|tr|h[1-6]|blockquote|figcaption)(?:\s[^<>]*)?/?>"
_INLINE_TAG = r"(?i)</?(?:a|b|i|u|em|strong|span|font)(?:\s[^<>]*=[^<>]*)?>"
_EMOJI = r"[0-9#*]\ufe0f?\u20e3|(?:[\p{Extended_Pictographic}\p{Emoji_Modifier}\p{RI}--©®™‼⁉][\u200d\ufe0f]*)+"
# NFKC on the whole text would also rewrite Chinese commas, m² and ﷺ, so it is applied to shaped letters alone.
_SHAPED = [*range(0xFB00, 0xFB07), *range(0xFB50, 0xFD3E), *range(0xFE70, 0xFEFD)]
_PLAIN_LETTERS = {chr(code): unicodedata.normalize("NFKC", chr(code)).strip() for code in _SHAPED}
_URDU_LETTERS = dict(pair.split(">") for pair in word_list("ur", "letters"))
_ONLY_IN_URDU = "[ےںہٹڈڑ]"

BATCH = 2000
_REDUCERS = {"stems": stemmer, "lemmas": lemmatiser}
_DEFAULTS = TextOptions()


def without_html(texts: pl.Series) -> pl.Series:
    """Drop tags, scripts and comments, and decode entities. A block's tag leaves a line break."""
    texts = texts.str.replace_all(_UNSEEN, " ").str.replace_all(_BLOCK_TAG, "\n").str.replace_all(_INLINE_TAG, "")
    texts = texts.str.replace_all(TAG, " ")
    # Only whole entities: `html.unescape` would also turn the "&copy" of "?a=1&copy=2" into ©.
    entities = texts.str.extract_all(ENTITY).explode().drop_nulls().unique()
    return texts.str.replace_many({entity: html.unescape(entity) for entity in entities}) if len(entities) else texts


def standard_characters(texts: pl.Series) -> pl.Series:
    plain = texts.str.replace_all(rf"{DECORATION}|[\p{{Cc}}--\s]", "").str.replace_many(_PLAIN_LETTERS)
    return plain.str.replace_all("\u200b", " ").str.normalize("NFC")


def urdu_letters(texts: pl.Series) -> pl.Series:
    """Put Urdu's letters for Arabic ones, but not in a text that lacks all of Urdu's own, which may be Arabic."""
    return texts.str.replace_many(_URDU_LETTERS).zip_with(texts.str.contains(_ONLY_IN_URDU), texts)


def single_spaces(texts: pl.Series) -> pl.Series:
    """Reduce white space to single spaces, and keep paragraphs apart."""
    lines = texts.str.replace_all(r"[^\S\n]{2,}|[^\S\n ]", " ").str.replace_all(r" \n ?|\n ", "\n")
    return lines.str.replace_all(r"\n{3,}", "\n\n").str.strip_chars()


def _without_punctuation(texts: pl.Series) -> pl.Series:
    """Blank the punctuation. The apostrophe of "don't" and the point of "3.5" hide from the last pattern."""
    hidden = texts.str.replace_all(r"(\p{L})['’](\p{L})", "${1}\ufdd0${2}")
    hidden = hidden.str.replace_all(r"(\d)[,٬](\d{3})", "${1}${2}").str.replace_all(r"(\d)[.٫](\d)", "${1}\ufdd1${2}")
    return hidden.str.replace_all(r"\p{P}+", " ").str.replace_many({"\ufdd0": "'", "\ufdd1": "."})


def _replacing(pattern: str, replacement: str = " ") -> Change:
    return lambda texts: texts.str.replace_all(pattern, replacement)


REMOVERS: dict[str, Change] = {
    "html": without_html,
    "variants": standard_characters,
    "links": _replacing(LINK),
    "emoji": _replacing(_EMOJI),
    "diacritics": _replacing(VOWEL_MARKS, ""),  # never the accents and vowel signs that spelling needs
    "numbers": _replacing(r"\p{N}+(?:[.,:٫٬]\p{N}+)*(?:st\b|nd\b|rd\b|th\b|ء)?"),
    "symbols": _replacing(r"[\p{S}\p{Co}]+"),
    "punctuation": _without_punctuation,
}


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


def languages_of(texts: pl.Series, options: TextOptions = _DEFAULTS) -> Languages:
    """Give each text the language that the options name, or else the one that its start is written in."""
    if options.language or texts.is_empty():
        return np.full(len(texts), options.language or "")

    def odds_of(batch: pl.DataFrame) -> Floats:
        heads = without_html(batch.to_series()).str.strip_chars().str.head(LANGUAGE.head_bytes)
        return language_odds(REMOVERS["links"](heads))

    language_tables()  # or each thread would unpack its own
    odds = np.vstack(thread_map(odds_of, texts.cast(pl.String).fill_null("").to_frame().iter_slices(BATCH)))
    return likeliest_languages(odds, language_shares(odds))


def note_gaps(languages: Languages, options: TextOptions) -> None:
    """Warn of each language that lacks the stop words, stems or lemmas that the options ask for."""
    for language, count in Counter(languages.tolist()).most_common():
        if "stop-words" in options.remove and not stop_words(language):
            log.warning(f"There is no list of stop words for {language!r}: {count:,} of the texts keep theirs.")
        if options.roots in _REDUCERS and not _REDUCERS[options.roots](language):
            log.warning(f"There are no {options.roots} for {language!r}: {count:,} of the texts keep whole words.")


def clean_and_count(texts: pl.Series, options: TextOptions, languages: Languages) -> tuple[pl.Series, Counter[str]]:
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
