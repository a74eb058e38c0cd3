"""Where an article's own sentences are, among its datelines, captions and share bars."""

from collections.abc import Iterator, Sequence

import polars as pl
import regex

from khabar.analysis.datelines import WORD, after_dateline, after_header, holds_dateline, is_joiner
from khabar.analysis.passages import Passage, Passages
from khabar.analysis.tuning import TUNING
from khabar.text.boilerplate import LONG_RUN
from khabar.text.sentences import Span, sentence_spans
from khabar.text.tuning import BOILERPLATE

LONGEST_SENTENCE = 800  # characters: a longer one is cut into pieces
LONGEST_PIECE = 350
STANDFIRST_LETTERS = 50  # no author repeats so long a run within one sentence

_SET_OFF = regex.compile(r"(?:[)\]:|–—]|\s-)\s*\Z|\A[^\n]*\n")
_LETTER = regex.compile(r"\p{L}")
_LATIN = regex.compile(r"\p{Latin}")
_STRAY_MARKS = regex.compile(r"[\s\p{Cf}•*٭،,|]*")
_LAST_COMMA = regex.compile(r"(?r)[,،;؛，、；]\s*(?!\d)")
_LAST_SPACE = regex.compile(r"(?r)\s+")
_COLUMNS = {"start": int, "text": str, "is_clean": bool, "is_piece": bool, "opens_line": bool, "has_dateline": bool}


def find_sentences(
    articles: pl.DataFrame, languages: Sequence[str], passages: Passages, letters: int | None = None
) -> pl.DataFrame:
    """Make the table that `Documents.sentences` describes, or only its rows for the first `letters` of each body."""
    sentences = []
    origins = []
    for article, (title, body) in enumerate(articles.select("title", "text").iter_rows()):
        field = "text"
        news = list(news_sentences(body, languages[article], passages.get((article, field), ()), letters))
        if not any(is_clean for _, _, is_clean, *_ in news) and _LETTER.search(title):
            field = "title"  # the body is only boilerplate
            news = list(news_sentences(title, languages[article], passages.get((article, field), ())))
        sentences += news
        origins.append((article, field, languages[article], len(news)))
    table = pl.DataFrame(origins, {"article": int, "field": str, "language": str, "count": int}, orient="row")
    table = table.select(pl.exclude("count"), order=pl.int_ranges("count")).explode("order", empty_as_null=False)
    columns = pl.DataFrame(list(zip(*sentences, strict=True)), _COLUMNS, orient="col")
    return table.hstack(columns).with_columns(end=pl.col("start") + pl.col("text").str.len_chars())


def news_sentences(
    text: str, language: str, passages: Sequence[Passage], letters: int | None = None
) -> Iterator[tuple]:
    """Split the news of a title or body into sentences, each a row of `_COLUMNS`. `passages` is its boilerplate."""
    news_start = _after_headers(text, language, passages)
    has_news = bool(_LETTER.search(text, news_start))
    if not has_news:
        if not _LETTER.search(text):
            return
        news_start = 0
    passages = [passage for passage in passages if passage.end > news_start]
    limit = news_start + (letters or len(text))
    spans = sentence_spans(text[:limit], language, news_start)
    if limit < len(text) and spans[-1][0] > limit - LONGEST_SENTENCE:
        spans.pop()  # the limit has cut it short
    for order, (start, end) in enumerate(spans):
        is_clean = True
        has_dateline = False
        if passages:
            start, is_clean = _cut_boilerplate(text, (start, end), passages, language)
        if order == 0:
            start = _after_standfirst(text, start, end)
        elif order < TUNING.dateline_sentences_on_new_line:
            opens_line = text[start - 1] == "\n"
            may_have_dateline = opens_line or order < TUNING.dateline_sentences
            if may_have_dateline and (dateline_end := after_dateline(text, start, language)) < end:
                has_dateline = dateline_end > start and opens_line
                start = dateline_end
        is_clean = is_clean and has_news and not holds_dateline(text[start:end], language)
        for piece_start, piece_end in _pieces(text, start, end) if end - start > LONGEST_SENTENCE else [(start, end)]:
            first = piece_start
            if not text[first : first + 1].isalpha():
                first = _STRAY_MARKS.match(text, first, piece_end).end()
            if trimmed := text[first:piece_end].rstrip():
                yield first, trimmed, is_clean, piece_start > start, text[first - 1] == "\n", has_dateline


def _after_headers(text: str, language: str, passages: Sequence[Passage]) -> int:
    """Move past the header that the corpus showed, and then past an obvious credit and dateline."""
    start = 0
    for passage in passages:
        # Only a share bar has a caption above it. A word in brackets may be an abbreviation in the first sentence.
        is_dateline = _is_label(text[start : passage.start], language) and _is_set_off(text, passage, language)
        if passage.is_header and (is_dateline or _is_share_bar(text, passage, language)):
            start = passage.end
    start = after_header(text, start, language)
    return after_dateline(text, _STRAY_MARKS.match(text, start).end(), language)


def _after_standfirst(text: str, start: int, end: int) -> int:
    """Move past a standfirst with no full stop, where the sentence that it runs into says the same words again."""
    start = _STRAY_MARKS.match(text, start, end).end()
    opening = text[start : start + STANDFIRST_LETTERS]
    return max(start, text.find(opening, start + STANDFIRST_LETTERS, end))


def _cut_boilerplate(text: str, sentence: Span, passages: Sequence[Passage], language: str) -> tuple[int, bool]:
    """Find where a sentence starts without the boilerplate at its front, and whether the rest is clean.

    Boilerplate is never cut from anywhere else: there the sentence is kept whole or left out whole.
    """
    start, end = sentence
    for passage in passages:
        if passage.end <= sentence[0] or passage.start >= end:
            continue
        has_word_before = WORD.search(text, start, max(start, passage.start))
        is_at_front = not has_word_before and WORD.search(text, min(passage.end, end), end)
        if is_at_front and (_is_set_off(text, passage, language) or _is_share_bar(text, passage, language)):
            start = passage.end
            continue
        is_most = min(end, passage.end) - max(start, passage.start) > TUNING.boilerplate_share * (end - start)
        is_footer = passage.end == end == len(text) and text.rstrip()[-1].isalpha()  # no full stop, so no sentence
        if is_most or is_footer or (passage.word_count >= LONG_RUN and not _is_grammar(text, passage, language)):
            return sentence[0], False
    return start, True


def _is_label(text: str, language: str) -> bool:
    words = [word for word in WORD.findall(text) if not word.isdecimal()]
    return len(words) <= BOILERPLATE.tag_words and not any(is_joiner(word, language) for word in words)


def _is_grammar(text: str, passage: Passage, language: str) -> bool:
    """Tell whether a much-repeated phrase, such as "the ministry said in a statement that", belongs to its sentence."""
    last_words = WORD.findall(text, passage.start, passage.end)[-1:]
    next_word = WORD.search(text, passage.end)
    return any(is_joiner(word, language) for word in [*last_words, next_word and next_word[0]])


def _is_set_off(text: str, passage: Passage, language: str) -> bool:
    """Tell whether a bracket, a colon, a dash or a line break parts the passage from the sentence after it."""
    opening = _opening_after(text, passage, language)
    return opening is not None and bool(_SET_OFF.search(text[passage.start : opening.start()][-4:]))


def _is_share_bar(text: str, passage: Passage, language: str) -> bool:
    """Tell whether the passage is too long, or too foreign, to be the first words of a sentence."""
    opening = _opening_after(text, passage, language)
    if opening is None:
        return False
    words = WORD.findall(text, passage.start, passage.end)
    is_foreign = not _LATIN.search(opening[0]) and any(word.isascii() and word.istitle() for word in words)
    return (is_foreign or passage.word_count >= LONG_RUN) and not _is_grammar(text, passage, language)


def _opening_after(text: str, passage: Passage, language: str) -> regex.Match | None:
    """Find the next word, if a sentence can open with it."""
    word = WORD.search(text, passage.end)
    return None if word is None or word[0].islower() or is_joiner(word[0], language) else word


def _pieces(text: str, start: int, end: int) -> Iterator[Span]:
    """Cut an endless sentence at commas, or else between words."""
    while end - start > LONGEST_PIECE:
        second_half = start + LONGEST_PIECE // 2, start + LONGEST_PIECE
        gap = _LAST_COMMA.search(text, *second_half) or _LAST_SPACE.search(text, *second_half)
        cut = gap.end() if gap else start + _before_last_word(text[start : start + LONGEST_PIECE])
        yield start, cut
        start = cut
    yield start, end


def _before_last_word(text: str) -> int:
    """Count the characters before the last word, in a script that has no spaces."""
    from icu4py.breakers import WordBreaker

    return len(text) - len(list(WordBreaker(text, "und"))[-1]) or len(text)
