"""The sentences of groups of articles, as every method scores them."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
import polars as pl

from khabar.analysis.documents import Documents
from khabar.analysis.figures import FIGURES, find_figures
from khabar.summaries.context import quotation_ties, word_ties
from khabar.summaries.debris import are_debris, follow_bullets, have_credits
from khabar.summaries.tuning import TUNING
from khabar.text.languages.stopwords import are_stop_words
from khabar.text.tokeniser import split_words
from khabar.text.words import Words, are_among, ranges, running_total
from khabar.types import Flags, Ints

LEAD = 2  # the priority of the sentence that must open a summary
UPDATE = 1  # that of one which must come next
_HAS_COMPANY = (pl.first("article") != pl.last("article")).over("group")
_SENTENCE_END = r"""[.!?…۔؟।॥።፡։។။。！？]\s?[\p{Pi}\p{Pf}\p{Pe}"']*$|[\p{Pi}\p{Pf}"']$"""


@dataclass(frozen=True)
class Sentences:
    """The sentences that a summariser scores. They come in groups, and each group gets one summary.

    Attributes:
        table: A row for each sentence, in order. It has its `text`, `language` and `group`, its `order` in the article
            from 0, and whether it `is_fit` to quote. `row`, `field`, `start` and `end` say where it stands in the
            input, and `article` is the number of its row in `articles`. One with a `priority` is taken first.
            One `lacks_context` if it points back although it is the first of its article.
        articles: The articles that the sentences come from, with all their columns.
        ties: Pairs of a sentence's number and the number of one that must be quoted with it.
        words: The words of all the sentences. Each sentence counts as an article with a body and no title.
        in_title: For each word, whether a title of its group has it too.
        figures: The highest figure of each `sentence` for each measure, in a group of several articles. Those of
            stories are filled in by `story_sentences`, which knows the few that matter.
        is_story: Whether each group is a digest's story, whose summary is empty if no sentence is fit.
    """

    table: pl.DataFrame
    articles: pl.DataFrame
    ties: Ints
    words: Words
    in_title: Flags
    figures: pl.DataFrame
    is_story: bool = False

    @classmethod
    def of(cls, documents: Documents, is_story: bool = False) -> "Sentences":
        """Slice the sentences and their words from the analysis of some articles.

        Args:
            documents: Articles that each have a letter, a `row` and a `group`. They are in the order of their groups.
            is_story: Whether the groups are the stories of a digest, which need only the top of each report.

        Returns:
            The sentences of those articles.
        """
        tokens = documents.tokens
        articles = documents.articles
        table = documents.first_sentences(TUNING.story_letters) if is_story else documents.sentences
        table = table.hstack(articles.select("group", "row")[table["article"]])
        positions, sizes = _token_positions(tokens, table)
        words = tokens.pick(positions, np.repeat(running_total(sizes), 2)[:-1])
        in_title = _are_in_titles(tokens, articles["group"].to_numpy(), positions)
        ties, lacks_context = word_ties(words, table)
        ties = np.vstack([quotation_ties(articles, table), ties])
        is_link = follow_bullets(table, articles["text"])
        is_fit = _are_fit(table.with_columns(size=sizes, lacks_context=lacks_context, is_link=is_link))
        return cls(
            table.with_columns(is_fit=is_fit, lacks_context=lacks_context, priority=0),
            articles,
            ties,
            words,
            in_title,
            pl.DataFrame(schema=FIGURES) if is_story else highest_figures(words, table),
            is_story,
        )

    def __len__(self) -> int:
        return len(self.table)

    @cached_property
    def groups(self) -> Ints:
        """The number of each sentence's group."""
        return self.table["group"].to_numpy()

    @cached_property
    def bounds(self) -> list[tuple[int, int]]:
        """The first sentence of each group that has any, and the one after its last."""
        return list(pairwise(np.flatnonzero(np.diff(self.groups, prepend=-1, append=-1)).tolist()))

    @cached_property
    def words_by_term(self) -> Ints:
        """The numbers of the words, in the order of their terms and then of the text."""
        return stable_order(self.words.term_ids)

    @cached_property
    def group_term_ids(self) -> Ints:
        """For each word, a number that it shares with the same word elsewhere in its group."""
        keys = _group_keys(self.words, self.groups)[self.words_by_term]
        numbers = np.empty_like(keys)
        numbers[self.words_by_term] = np.cumsum(np.diff(keys, prepend=keys[:1]) != 0)
        return numbers

    @cached_property
    def is_content(self) -> Flags:
        """A flag for each word that is not a stop word."""
        return ~are_stop_words(self.words.terms, self.table["language"].unique())[self.words.term_ids]

    @cached_property
    def segmented(self) -> "Sentences":
        """The same sentences for counting, with the spaces of Urdu put right by the CRF. It takes a while."""
        from khabar.text.segmenting import segment

        titles = self.articles["title"].gather(self.table["article"])
        table = self.table.with_columns(title=pl.when(order=0).then(titles).otherwise(pl.lit("")))
        for field in ("title", "text"):
            respaced = pl.when(pl.col(field) != "", language="ur").then(field).map_elements(segment, pl.String)
            table = table.with_columns(respaced.fill_null(pl.col(field)))
        tokens = split_words(table["title"], table["text"])
        is_title = tokens.fields % 2 == 0
        in_title = _are_in_titles(tokens, self.groups, np.flatnonzero(~is_title))
        return replace(self, table=table.drop("title"), words=tokens.without(is_title), in_title=in_title)

    def share_of_best(self, values: np.ndarray) -> np.ndarray:
        """Compare each sentence with the best of its group.

        Args:
            values: A number for each sentence.

        Returns:
            Each value as a share of the highest in its group.
        """
        best = np.full(self.groups[-1] + 1, 1e-12)
        np.maximum.at(best, self.groups, values)
        return values / best[self.groups]

    def sum_over_group(self, values: np.ndarray) -> np.ndarray:
        """Add up the values of each group's sentences.

        Args:
            values: A number for each sentence.

        Returns:
            For each sentence, the sum over its group.
        """
        return np.bincount(self.groups, values)[self.groups]

    def sum_over_words(self, values: np.ndarray) -> np.ndarray:
        """Add up the values of each sentence's words.

        Args:
            values: A number or a flag for each of `words`.

        Returns:
            For each sentence, the sum over its words.
        """
        return self.words.sums(values)


def stable_order(numbers: Ints) -> Ints:
    """Give the order of a stable sort. With its place in the low bits, a number sorts quicker than by `argsort`."""
    keys = numbers.astype(np.int64) << 32
    keys += np.arange(len(keys))
    keys.sort()
    return keys & 0xFFFFFFFF


def highest_figures(words: Words, table: pl.DataFrame, with_counts: Flags | bool = True) -> pl.DataFrame:
    """Find the figures that must not clash: tolls, and the other counts of the sentences `with_counts`.

    A lone article's summary keeps to its author, who may compare two tolls.
    """
    has_company = table.select(_HAS_COMPANY).to_series().to_numpy()
    if not has_company.any():
        return pl.DataFrame(schema=FIGURES)
    figures = find_figures(words, table["language"].unique().to_list(), has_company & with_counts)
    figures = figures.filter(has_company[figures["sentence"].to_numpy()]).sort("sentence", "measure", "value")
    # A sentence's lower figures are parts of its highest, or what that rose from.
    return figures.unique(["sentence", "measure"], keep="last", maintain_order=True)


def _token_positions(tokens: Words, table: pl.DataFrame) -> tuple[Ints, Ints]:
    """List the numbers of the tokens that start inside each sentence, end to end, and count them for each."""
    # With its field in the high bits, each offset is greater than all those before it.
    token_offsets = (tokens.fields.astype(np.int64) << 32) + tokens.starts
    fields = (2 * table["article"] + (table["field"] == "text")).to_numpy() << 32
    firsts = np.searchsorted(token_offsets, fields + table["start"].to_numpy())
    sizes = np.searchsorted(token_offsets, fields + table["end"].to_numpy()) - firsts
    return ranges(firsts, sizes), sizes


def _group_keys(words: Words, groups: Ints) -> Ints:
    return np.repeat(groups * len(words.terms), words.lengths) + words.term_ids


def _are_in_titles(tokens: Words, groups: Ints, positions: Ints) -> Flags:
    """Flag the tokens at those positions that a title of their group has too."""
    keys = _group_keys(tokens, groups)
    in_titles = ranges(tokens.field_starts[:-1:2], np.diff(tokens.field_starts)[::2])
    return are_among(keys.take(positions), keys.take(in_titles))


def _are_fit(table: pl.DataFrame) -> pl.Series:
    """Flag the sentences that are news, and not boilerplate, captions, invitations, headings or scraps."""
    languages = table["language"].unique().sort().to_list()
    table = table.with_columns(
        has_credit=have_credits(table["text"], languages),
        is_debris=are_debris(table["text"], languages),
        has_full_stop=pl.col("text").str.contains(_SENTENCE_END),
        uncut=(~pl.col("is_piece")).cum_sum(),  # the pieces of one sentence share a number
    )
    table = table.with_columns(pl.last("has_full_stop").over("uncut"), is_cut=pl.col("is_piece").any().over("uncut"))
    size = pl.col("size")
    is_mid_line = ~pl.col("opens_line") & (pl.col("order") > 0)
    is_bare_credit = pl.col("has_credit") & (size <= TUNING.credit_words) & is_mid_line
    is_caption = pl.col("has_credit") | is_bare_credit.shift(-1, fill_value=False)
    # Among sentences that end in full stops, a line without one is a heading, a caption or a menu.
    is_prose = (size * pl.col("has_full_stop")).sum().over("group") > size.sum().over("group") / 2
    is_heading = is_prose & ~pl.col("has_full_stop") & ((size <= TUNING.heading_words) | pl.col("is_cut"))
    is_scrap = size < size.max().over("article").clip(1, TUNING.fewest_words)
    # A first sentence that opens with "he" is as its author left it, but after another article's it changes speaker.
    is_stray = pl.col("lacks_context") & _HAS_COMPANY
    is_unfit = is_caption | pl.col("is_debris") | pl.col("is_link") | is_heading | is_scrap | is_stray
    return table.select(pl.col("is_clean") & ~is_unfit).to_series()
