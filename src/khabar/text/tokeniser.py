"""Where the words are, in every script."""

from zlib import crc32

import numpy as np
import polars as pl

from khabar.text.invisible import with_real_spaces
from khabar.text.normalise import INVISIBLE, fold
from khabar.text.words import Words, number_strings, running_total
from khabar.types import Flags, Ints

UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_LETTERS = r"[\p{L}\p{N}][\p{L}\p{M}\p{N}\p{Cf}--\u200b]*"
WORD = rf"{_LETTERS}(?:['’]{_LETTERS})*"
TAG = r"</?[A-Za-z][A-Za-z0-9]*(?:\s[^<>]*=[^<>]*)?\s?/?>"
ENTITY = r"&#?[A-Za-z0-9]{2,6};"
LINK = r"(?:https?://|www\.)[!-~]+|[A-Za-z0-9._+-]+@[A-Za-z0-9-]+\.[A-Za-z0-9.-]+"
_PUNCTUATION = r"[\p{P}\p{S}\n\r--\u1361]+"  # Ethiopic's word space is punctuation in name only
_CLITICS = r"^(?:[cdjlmnst]|qu|dell|nell|all)'(\w{3})|'s$"
_SPELT_WITH_JOINERS = r"[\p{L}\p{M}--\p{Latin}][\u200c\u200d]\p{L}"


def split_words(titles: pl.Series, bodies: pl.Series) -> Words:
    """Find the words of each title and body. Markup, links and punctuation are no words."""
    spaced = with_real_spaces(pl.DataFrame({"title": titles, "body": bodies}))
    fields = pl.concat(spaced.get_columns()).gather(np.arange(2 * len(titles)).reshape(2, -1).T.ravel())

    # A corpus has few distinct space-separated pieces, so the costly patterns run on those alone.
    pieces = _blanked(fields, TAG, " ").str.split(" ")
    first_pieces = running_total(pieces.list.len().to_numpy())
    distinct_pieces, piece_ids = number_pieces(pieces.explode(empty_as_null=False))
    del pieces
    tokens = _tokens_of(distinct_pieces)
    distinct_tokens, token_ids = number_pieces(tokens["token"])
    spellings, spelling_of_token = number_strings(distinct_tokens)
    spelling_ids = spelling_of_token.take(token_ids)
    terms, term_of_spelling = number_strings(fold(spellings).str.replace_all(_CLITICS, "${1}"))
    is_word = terms.str.contains(r"[\p{L}\p{N}]").to_numpy()[term_of_spelling[spelling_ids]]
    words, ends_in_break = _words_of(tokens.with_columns(spelling=spelling_ids, is_word=is_word), len(distinct_pieces))

    # Each piece of the text stands for the words of its distinct piece.
    word_counts = np.bincount(words["piece"], minlength=len(distinct_pieces))
    first_words = running_total(word_counts.take(piece_ids))
    piece_of_word = np.repeat(np.arange(len(piece_ids), dtype=np.int32), np.diff(first_words))
    word_ids = (running_total(word_counts).take(piece_ids) - first_words[:-1]).take(piece_of_word)
    word_ids += np.arange(len(word_ids))
    field_starts = first_words[first_pieces]
    after_break = np.append(words["after_break"].to_numpy().take(word_ids), False)
    after_break[first_words[1:][ends_in_break.take(piece_ids)]] = True
    after_break[field_starts] = True
    piece_starts = _piece_starts(distinct_pieces, piece_ids, first_pieces)
    return Words(
        spellings,
        terms,
        _hashes(terms),
        term_of_spelling,
        words["spelling"].to_numpy().take(word_ids),
        after_break=after_break[:-1],
        starts=piece_starts.take(piece_of_word) + words["start"].to_numpy().take(word_ids),
        sizes=words["size"].to_numpy().take(word_ids),
        field_starts=field_starts,
    )


def space_out(pieces: pl.Series) -> pl.Series:
    """Put spaces between the words of scripts that are written without them."""
    unspaced = pieces.str.contains(UNSPACED).arg_true()
    if unspaced.is_empty():
        return pieces
    from icu4py.breakers import WordBreaker

    return pieces.scatter(unspaced, [" ".join(WordBreaker(piece, "und")) for piece in pieces.gather(unspaced)])


def _tokens_of(pieces: pl.Series) -> pl.DataFrame:
    """List each word and each run of punctuation as a `token`, with its `piece`, and its `start` and `size` there."""
    visible = _visible(pieces)
    parts = space_out(_blanked(visible, f"{ENTITY}|{LINK}", "/")).str.extract_all(f"{WORD}|{_PUNCTUATION}|(?s:.)")
    table = parts.to_frame("token").with_row_index("piece").explode("token", empty_as_null=False)
    table = table.filter(pl.col("token") != " ")  # only `space_out` puts spaces inside a piece
    piece_ids = table["piece"].to_numpy()
    sizes = table["token"].str.len_chars().to_numpy().astype(np.int64)
    starts = running_total(sizes)[:-1] - running_total(visible.str.len_chars().to_numpy())[piece_ids]
    for piece in (visible != pieces).arg_true():
        tokens = slice(*np.searchsorted(piece_ids, np.array([piece, piece + 1], piece_ids.dtype)))
        origins = _origins(visible[piece], pieces[piece])
        sizes[tokens] = origins[starts[tokens] + sizes[tokens] - 1] + 1 - origins[starts[tokens]]
        starts[tokens] = origins[starts[tokens]]
    table = table.with_columns(start=starts.astype(np.int32), size=sizes.clip(max=255).astype(np.uint8))
    return table.filter(pl.col("token").str.contains(rf"^(?:[\p{{L}}\p{{N}}]|{_PUNCTUATION})"))


def _words_of(tokens: pl.DataFrame, piece_count: int) -> tuple[pl.DataFrame, Flags]:
    """Keep the tokens that are words, with `after_break`, and flag each piece whose last token is punctuation."""
    pieces = tokens["piece"].to_numpy()
    is_break = ~tokens["is_word"].to_numpy()
    is_last = np.diff(pieces, append=piece_count) > 0
    ends_in_break = np.zeros(piece_count, bool)
    ends_in_break[pieces[is_break & is_last]] = True
    words = tokens.drop("token").with_columns(after_break=np.roll(is_break & ~is_last, 1)).filter("is_word")
    return words, ends_in_break


def _piece_starts(distinct_pieces: pl.Series, piece_ids: Ints, first_pieces: Ints) -> Ints:
    """Count, for each piece, the characters of its field that come before it."""
    starts = running_total((distinct_pieces.str.len_chars().to_numpy() + 1).take(piece_ids))[:-1]
    starts -= np.repeat(starts[first_pieces[:-1]], np.diff(first_pieces))
    return starts.astype(np.int32)


def _hashes(terms: pl.Series) -> Ints:
    """Join the checksums of each term's bytes, read forwards and read backwards."""
    forwards = terms.cast(pl.Binary).to_list()
    backwards = [term[::-1] for term in forwards]
    return np.fromiter(map(crc32, forwards), np.uint64) << 32 | np.fromiter(map(crc32, backwards), np.uint64)


def _origins(visible: str, original: str) -> Ints:
    """Find where each character of a text stood before its invisible characters were dropped."""
    remaining = enumerate(original)
    return np.array([next(index for index, other in remaining if other == letter) for letter in visible], int)


def _blanked(texts: pl.Series, pattern: str, filler: str) -> pl.Series:
    """Write over each match of the pattern, so that all else keeps its offset."""
    matches = texts.str.extract_all(pattern).explode().drop_nulls().unique()
    longest_first = sorted(matches, key=len, reverse=True)
    fillers = {match: filler * len(match) for match in longest_first}
    return texts.str.replace_many(fillers, leftmost=True) if fillers else texts.clone()


def _visible(pieces: pl.Series) -> pl.Series:
    """Drop the invisible characters, but for the joiners that shape a word when it is shown as a keyword."""
    rows = pieces.str.contains(INVISIBLE).arg_true()
    marked = pieces.gather(rows)
    is_shaped = marked.str.contains(_SPELT_WITH_JOINERS) & ~marked.str.contains(UNSPACED)
    shaped = marked.str.replace_all(rf"[{INVISIBLE}--\u200c\u200d]", "")
    return pieces.clone().scatter(rows, shaped.zip_with(is_shaped, marked.str.replace_all(INVISIBLE, "")))


def number_pieces(pieces: pl.Series) -> tuple[pl.Series, Ints]:
    """List the distinct pieces in any order, which is much quicker than sorting them, and number each piece."""
    hashes = pieces.hash()  # of 64 bits, which stand for the pieces as they do for runs of words
    examples = hashes.arg_unique()
    numbers = hashes.replace_strict(hashes.gather(examples), pl.int_range(len(examples), dtype=pl.UInt32, eager=True))
    return pieces.gather(examples), numbers.cast(pl.UInt32).to_numpy()
