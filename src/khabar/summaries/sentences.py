"""The sentences of many articles, split and tokenised once, for every method to score."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
import regex

from khabar.analysis.datelines import has_marks
from khabar.analysis.documents import Analyser, Documents
from khabar.analysis.trimming import news_spans
from khabar.summaries.context import quotation_ties, word_ties
from khabar.text.stopwords import are_stop_words
from khabar.text.tokeniser import split_words
from khabar.text.words import Words
from khabar.types import Flags, Ints

HEADING_WORDS, CREDIT_WORDS, FEWEST_WORDS = 60, 10, 3
_SPANS = {"row": pl.Int64, "field": pl.String, "start": pl.Int64, "end": pl.Int64, "order": pl.Int64}
_SCHEMA = (
    _SPANS
    | {"text": pl.String, "language": pl.String}
    | dict.fromkeys(["is_clean", "is_piece", "opens_line"], pl.Boolean)
)
_LETTER = regex.compile(r"\p{L}")
_ENDS_WELL = r"""[.!?…۔؟।॥።፡։។။。！？]\s?[\p{Pi}\p{Pf}\p{Pe}"']*$|[\p{Pi}\p{Pf}"']$"""


@dataclass(frozen=True)
class Sentences:
    """Sentences in groups, each of which gets one summary.

    `table` has a row for each sentence: its `group`, the `row`, `field`, `start` and `end` of its `text`, its `order`
    in the article from 0, its `language`, and whether it `is_fit` to quote. In `words`, each sentence is a body.
    """

    table: pl.DataFrame
    titles: pl.DataFrame  # group and text
    ties: Ints  # pairs of a sentence and one that must come with it
    words: Words
    in_title: Flags  # for each word, whether a title of its group has it
    is_stop_term: Flags

    def __len__(self) -> int:
        return len(self.table)

    @cached_property
    def groups(self) -> Ints:
        return self.table["group"].to_numpy()

    @cached_property
    def bounds(self) -> list[tuple[int, int]]:
        """The first sentence of each group that has any, and the one after its last."""
        starts = np.flatnonzero(np.diff(self.groups, prepend=-1)).tolist()
        return list(zip(starts, [*starts[1:], len(self)], strict=False))

    @cached_property
    def kinds(self) -> Ints:
        """For each word, a number that it shares with the same word elsewhere in its group."""
        keys = self.groups[self.words.rows] * len(self.words.terms) + self.words.term_ids
        return np.unique(keys, return_inverse=True)[1]

    @cached_property
    def is_content(self) -> Flags:
        return ~self.is_stop_term[self.words.term_ids]

    @cached_property
    def segmented(self) -> "Sentences":
        """The same sentences for counting, with the spaces of Urdu put right by the CRF. It takes a while."""
        from khabar.text.segmenting import segment

        urdu = self.table.filter(language="ur")["group"].implode()
        mended = pl.when(pl.col("group").is_in(urdu)).then("text").map_elements(segment, pl.String)
        table, titles = (
            frame.with_columns(text=mended.fill_null(pl.col("text"))) for frame in (self.table, self.titles)
        )
        return Sentences(table, titles, self.ties, *_tokenise(table, titles))

    def of_best(self, values: np.ndarray) -> np.ndarray:
        """Each sentence's value as a share of the highest in its group."""
        best = np.full(self.groups[-1] + 1, 1e-12)
        np.maximum.at(best, self.groups, values)
        return values / best[self.groups]

    def total(self, values: np.ndarray) -> np.ndarray:
        """For each sentence, the sum over its group."""
        return np.bincount(self.groups, values)[self.groups]

    def count(self, weights: np.ndarray) -> np.ndarray:
        """For each sentence, the sum over its words."""
        return np.bincount(self.words.rows, weights, len(self))


def split_groups(
    articles: pl.DataFrame, groups: Sequence[Sequence[int]], languages: Sequence[str], analyser: Analyser
) -> Sentences:
    """`groups` lists rows of `articles` that have words, and `languages` has a code for each row."""
    rows = [row for group in groups for row in group]
    table, ties = _split(articles, rows, languages, analyser)
    owners = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    table = table.with_columns(group=owners[table["member"].to_numpy()]).drop("member")
    titles = pl.DataFrame({"group": owners, "text": articles["title"].gather(rows)})
    words, in_title, is_stop_term = _tokenise(table, titles)
    more, is_orphan = word_ties(words, table["text"], table["order"].to_numpy(), table["language"].to_list())
    table = _with_fitness(table.with_columns(size=words.lengths, is_orphan=is_orphan))
    return Sentences(table, titles, np.vstack([ties, more]), words, in_title, is_stop_term)


def _tokenise(table: pl.DataFrame, titles: pl.DataFrame) -> tuple[Words, Flags, Flags]:
    pieces = pl.concat(frame.select("group", "text") for frame in (table, titles))
    both = split_words(pl.repeat("", len(pieces), eager=True), pieces["text"])
    keys = pl.Series(pieces["group"].to_numpy()[both.rows] * len(both.terms) + both.term_ids)
    words = both.take(np.arange(len(table)))
    in_title = keys[: len(words.term_ids)].is_in(keys[len(words.term_ids) :].implode())
    return words, in_title.to_numpy(), are_stop_words(words.terms, table["language"].unique())


def _split(
    articles: pl.DataFrame, rows: list[int], languages: Sequence[str], analyser: Analyser
) -> tuple[pl.DataFrame, Ints]:
    members = articles.select("title", "text")[rows]
    boilerplate = Documents(members, analyser).boilerplate_passages()
    found: list[tuple] = []
    ties: list[tuple[int, int]] = []
    for member, (row, (title, body)) in enumerate(zip(rows, members.iter_rows(), strict=True)):
        readings = (
            (field, text, list(news_spans(text, languages[row], boilerplate.get((member, field), ()))))
            for field, text in (("text", body), ("title", title))
            if _LETTER.search(text)
        )
        field, text, spans = next(readings)
        if not any(span[2] for span in spans):  # a body that is all boilerplate is no body
            field, text, spans = next(readings, (field, text, spans))
        own = quotation_ties(text, [span[:2] for span in spans])
        own += [(order, order - 1) for order, span in enumerate(spans) if order and (span[3] or field == "title")]
        ties += [(len(found) + one, len(found) + other) for one, other in own]
        found += [
            (
                row,
                field,
                start,
                end,
                order,
                text[start:end],
                languages[row],
                is_clean,
                is_piece,
                text[start - 1] == "\n",
                member,
            )
            for order, (start, end, is_clean, is_piece) in enumerate(spans)
        ]
    return pl.DataFrame(found, _SCHEMA | {"member": pl.Int64}, orient="row"), np.array(ties, int).reshape(-1, 2)


def _with_fitness(table: pl.DataFrame) -> pl.DataFrame:
    text, article = pl.col("text"), (pl.col("order") == 0).cum_sum()
    codes = [*table["language"].unique(), "en"]  # sites in every language use the English phrases too
    table = table.with_columns(has_credit=has_marks(table["text"], "credits", *codes))
    is_bare_credit = (
        pl.col("has_credit") & (pl.col("size") <= CREDIT_WORDS) & ~pl.col("opens_line") & (pl.col("order") > 0)
    )
    is_chrome = (
        pl.col("has_credit")
        | is_bare_credit.shift(-1, fill_value=False)
        | has_marks(table["text"], "invitations", *codes)
    )
    table = table.with_columns(
        ends_well=text.str.contains(_ENDS_WELL), article=article, whole=(~pl.col("is_piece")).cum_sum()
    )
    table = table.with_columns(pl.col("ends_well").last().over("whole"), is_cut=pl.col("is_piece").any().over("whole"))
    # Among sentences that end in full stops, a line without one is a heading, a caption or a menu.
    is_prose = (pl.col("size") * pl.col("ends_well")).sum().over("group") > pl.col("size").sum().over("group") / 2
    is_heading = is_prose & ~pl.col("ends_well") & ((pl.col("size") <= HEADING_WORDS) | pl.col("is_cut"))
    is_scrap = pl.col("size") < pl.min_horizontal(FEWEST_WORDS, pl.col("size").max().over("article"))
    # A first sentence that opens with "he" is as its author left it, but after another article's it changes speaker.
    is_stray = pl.col("is_orphan") & (pl.col("article").n_unique().over("group") > 1)
    is_fit = pl.col("is_clean") & ~is_chrome & ~is_heading & ~is_scrap & ~is_stray & (pl.col("size") > 0)
    return table.select("group", *_SPANS, "text", "language", is_fit=is_fit)
