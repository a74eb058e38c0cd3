"""Which sentences need context: quoted alone, they would lose their speaker or seem to have another.

A tie is a pair of a sentence's number and the number of a sentence that it needs.
"""

from bisect import bisect_right
from functools import cache

import numpy as np
import polars as pl
import regex

from khabar.analysis.lexicon import Lexicon
from khabar.summaries.tuning import TUNING
from khabar.text.languages import word_list
from khabar.text.normalise import fold
from khabar.text.words import Words
from khabar.types import Flags, Ints

# The word lists of cues. Back references are openings that point to the sentence before, such as "But" and "It".
_CUE_LISTS = ("speech", "speakers", "agents", "opinions", "attributions", "back_references")
_DOUBLE = '"“”„«»'
_SINGLE = "'‘’"
# Languages disagree on which way the marks face, so a mark opens or closes by what stands beside it.
_QUOTATION = regex.compile(
    rf"""(?=[{_DOUBLE}{_SINGLE}「])(?:
      (?<!\d) [{_DOUBLE}] (?<![\p{{Latin}}.!?۔].) [^{_DOUBLE}\n]{{1,1500}} (?:[{_DOUBLE}]|(?=\n|\Z))
    | 「 [^」\n]{{1,1500}} 」
    | (?<![\p{{L}}\p{{N}}.,!?۔؟{_SINGLE}]) [{_SINGLE}]{{1,2}} (?=[ ]?\p{{L}})
      (?:[^{_SINGLE}\n]|(?<=\p{{Latin}})['’](?=\p{{Latin}})){{1,1000}}+ [{_SINGLE}]{{1,2}}
    )""",
    regex.VERBOSE,
)
_WORDY = regex.compile(r"[\p{L}\p{N}]")


def quotation_ties(articles: pl.DataFrame, table: pl.DataFrame) -> Ints:
    """Tie together the sentences of each quotation, and tie a bare quotation to the sentence before it."""
    starts = table["start"].to_list()
    ends = table["end"].to_list()
    has_marks = pl.col("text").str.contains(f"[{_DOUBLE}{_SINGLE}「]").any().over("article")
    marked = table.select("article", "field", "text").with_row_index().filter(has_marks)
    extents = marked.group_by("article", "field", maintain_order=True).agg(pl.first("index"), pl.len())
    ties = []
    origins = articles.select("title", "text")[extents["article"]].hstack(extents)
    texts = pl.when(field="text").then("text").otherwise("title")
    for text, top, count in origins.select(texts, "index", "len").iter_rows():
        for quotation in _QUOTATION.finditer(text, starts[top]):
            start, end = quotation.span()
            if start >= ends[top + count - 1]:
                break
            first = bisect_right(starts, start, top, top + count) - 1
            last = bisect_right(starts, end - 2, first, top + count) - 1
            for sentence in range(first, last):
                ties += [(sentence, sentence + 1), (sentence + 1, sentence)]
            if first > top and not _WORDY.search(text[starts[first] : start] + text[end : ends[last]]):
                ties.append((first, first - 1))
    return np.array(ties, int).reshape(-1, 2)


def word_ties(words: Words, table: pl.DataFrame) -> tuple[Ints, Flags]:
    """Tie sentences to those that their words point to.

    Args:
        words: The words of the sentences, as `Sentences.words` has them.
        table: The sentences, as `Documents.sentences` has them.

    Returns:
        The ties, and a flag for each sentence that points back although it is the first of its article.
    """
    cues = _find_cues(words, table["language"])
    depths = words.depths
    rows = words.rows
    # For each list, how many words of each sentence come before its first cue. It is infinite where there is none.
    first = {name: np.full(len(table), np.inf) for name in _CUE_LISTS}
    for name, positions in cues.items():
        np.minimum.at(first[name], rows[positions], depths[positions].astype(float))

    has_quote = table["text"].str.contains(f"[{_DOUBLE}]").to_numpy()
    reports_speech = np.isfinite(first["speech"])
    pronoun_rows = rows[cues["speakers"]]
    gaps = first["speech"][pronoun_rows] - depths[cues["speakers"]]
    reach = np.where(has_quote[pronoun_rows], TUNING.speaker_words_by_quote, TUNING.speaker_words)
    is_unnamed = np.bincount(pronoun_rows, (gaps > 0) & (gaps <= reach), len(table)) > 0  # "he said"
    points_back = is_unnamed | (first["back_references"] == 0)
    has_name = np.isfinite(first["agents"]) | _have_names(table["text"], is_unnamed)
    # News often goes on reporting a speaker with no marks at all, and only a "we" or a "should" shows it.
    continues_speech = first["opinions"] < np.where(has_quote & reports_speech, 0, first["speech"])

    numbers = np.arange(len(table))
    orders = table["order"].to_numpy()
    is_tail = table["is_piece"].to_numpy() | (table["field"] == "title").to_numpy()
    names_last_speaker = (first["attributions"] < TUNING.speaker_words) & (orders > 0)
    needs = [  # each gives the sentence that is needed, or -1
        np.where(np.roll(names_last_speaker, -1) & ~reports_speech, numbers + 1, -1),
        np.where((points_back | is_tail) & (orders > 0), numbers - 1, -1),
        np.where(is_unnamed, _latest((reports_speech | has_name) & ~is_unnamed, orders), -1),
        np.where(continues_speech, _latest(reports_speech & ~continues_speech, orders), -1),
    ]
    ties = np.vstack([np.column_stack([numbers, needed])[needed >= 0] for needed in needs])
    return ties, points_back & (orders == 0)


def _have_names(texts: pl.Series, is_unnamed: Flags) -> Flags:
    """Flag the sentences with a name in capitals, among those that are within reach of an unnamed speaker."""
    unnamed_before = np.cumsum(is_unnamed)
    unnamed_in_reach = unnamed_before.take(np.arange(len(texts)) + TUNING.speaker_sentences, mode="clip")
    flags = unnamed_in_reach > unnamed_before
    flags[flags] = texts.filter(flags).str.contains(r"\p{L} \p{Lu}\p{Ll}").to_numpy()
    return flags


def _latest(flags: Flags, orders: Ints) -> Ints:
    """Find the nearest flagged sentence before each, in its article and within reach, or give -1."""
    numbers = np.arange(len(flags))
    latest = np.r_[-1, np.maximum.accumulate(np.where(flags, numbers, -1))[:-1]]
    return np.where(numbers - latest <= np.minimum(orders, TUNING.speaker_sentences), latest, -1)


def _find_cues(words: Words, languages: pl.Series) -> dict[str, Ints]:
    """List, for each word list, the words at which one of its phrases begins, in the language of their sentence."""
    # Urdu's ے only ever ends a word, so what follows it is a word whose space was left out.
    joined = words.terms.str.contains("ے..").arg_true()
    terms = words.terms.clone().scatter(joined, words.terms.gather(joined).str.replace("^.*ے(..)", "${1}"))
    rows = words.rows
    opens_sentence = np.diff(rows, prepend=-1) > 0
    cues = {name: [np.zeros(0, int)] for name in _CUE_LISTS}
    for language in languages.unique():
        lexicon, is_listed = _cue_phrases(language)
        starts, phrases = lexicon.find(terms, words.term_ids, opens_sentence)
        is_in_language = (languages == language).to_numpy()[rows[starts]]
        for name in _CUE_LISTS:
            cues[name].append(starts[is_in_language & is_listed[name][phrases]])
    return {name: np.concatenate(positions) for name, positions in cues.items()}


@cache
def _cue_phrases(language: str) -> tuple[Lexicon, dict[str, Flags]]:
    """Gather a language's cues, and flag those that each list has."""
    lists = {name: fold(pl.Series(word_list(language, name), dtype=pl.String)).to_list() for name in _CUE_LISTS}
    lexicon = Lexicon([phrase for phrases in lists.values() for phrase in phrases])
    return lexicon, {name: np.isin(lexicon.phrases, phrases) for name, phrases in lists.items()}
