"""A summary for each group of articles. Groups go in batches, so memory is bounded and any machine can take one."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain, pairwise
from typing import NamedTuple

import polars as pl

from khabar.analysis.documents import Analyser, Documents
from khabar.corpus.output.notebook import html_paragraphs
from khabar.corpus.sample import SAMPLE_SIZE, draw_sample, text_keys
from khabar.corpus.table import copied
from khabar.parallel import map_chunks
from khabar.summaries.options import Length
from khabar.summaries.overlap import ExpectedOverlap
from khabar.summaries.selection import Worth, choose
from khabar.summaries.sentences import Sentences
from khabar.text.boilerplate import Boilerplate
from khabar.text.languages.stopwords import stop_words
from khabar.text.tuning import BOILERPLATE

Groups = Sequence[Sequence[int]]  # the row numbers of each group's articles; groups may share them
Method = Callable[[Sentences, Length], Worth]

BATCH_LETTERS = 2_000_000  # much of the work is done once for each batch, but a batch takes memory
OPENING_WORDS = 200  # a text is plainly in a language if enough of its first words are that language's stop words
FEWEST_WORDS = 20
STOP_SHARE = 0.35  # about half of Urdu or English words are stop words; even Persian stays under a third of Urdu's
NO_WORDS = "no words"
GROUP_QUOTES = {
    "group": pl.Int64,
    "language": pl.String,
    "row": pl.Int64,
    "field": pl.String,
    "start": pl.Int64,
    "end": pl.Int64,
    "text": pl.String,
}
_HAS_LETTER = pl.any_horizontal(pl.col("title", "text").str.contains(r"\p{L}"))
_PROSE = pl.when(pl.col("text").str.contains(r"\p{L}")).then("text").otherwise("title")


class Quote(NamedTuple):
    """A sentence of a summary, and where it stands: `articles[field][row][start:end]` is its text.

    Attributes:
        row: The number of its article in the input, from 0.
        field: "text", or "title" for an article that has no body.
        start: How many characters of that field come before it.
        end: How many come before its end.
        text: The sentence itself.
    """

    row: int
    field: str
    start: int
    end: int
    text: str


class Summary(str):
    """The text of a summary. It is a `str` that also knows where its sentences come from.

    Attributes:
        sentences: The sentences in order, each with its `row`, `field`, `start`, `end` and `text`.
        language: The code of its language, such as "ur". An empty summary has None.
        reason: Why it is empty, such as "no words", or else None.
    """

    sentences: tuple[Quote, ...] = ()
    language: str | None = None
    reason: str | None = None

    @classmethod
    def of(cls, sentences: Sequence[Quote], language: str | None = None, reason: str | None = None) -> "Summary":
        """Join sentences into a summary.

        Args:
            sentences: The sentences, in order.
            language: The code of their language.
            reason: Why there are none, if there are none.

        Returns:
            The summary, with a space between two sentences and a line break between two articles.
        """
        rest = "".join(_gap(before, after) + after.text for before, after in pairwise(sentences))
        summary = cls(sentences[0].text + rest if sentences else "")
        summary.sentences = tuple(sentences)
        summary.language = language
        summary.reason = reason
        return summary

    @property
    def text(self) -> str:
        """The summary as a plain string."""
        return str(self)

    def _repr_html_(self) -> str:
        return html_paragraphs(self)


def analyse_texts(articles: pl.DataFrame) -> Documents:
    """Analyse articles that have a `title`, `text` and `source`, and are wanted only for their summaries."""
    worded = articles.select("title", "text", "source").with_row_index("row").filter(_HAS_LETTER)
    sample = draw_sample(worded.with_columns(text_keys(worded)))
    if len(worded) > SAMPLE_SIZE:  # each batch then makes its own analysis, and drops it
        return Documents(articles, Documents.fit(sample).analyser)
    language = _plain_language(sample.select(_PROSE).to_series())
    if language and len(sample) < BOILERPLATE.min_articles:  # so few texts have nothing to teach
        analyser = Analyser(Boilerplate({}), {language: 1.0})
        return Documents(articles.with_columns(language=pl.lit(language)), analyser).with_known_languages()
    return Documents.fit(articles, sample["row"].to_numpy(), language)


def summarise_groups(
    documents: Documents, groups: Groups, length: Length, method: Method = ExpectedOverlap
) -> list[Summary]:
    """Give a `Summary` for each group, of its `group_quotes`."""
    return as_summaries(group_quotes(documents, groups, length, method), [NO_WORDS] * len(groups))


def group_quotes(documents: Documents, groups: Groups, length: Length, method: Method) -> pl.DataFrame:
    """Summarise each group of articles, in its commonest language.

    Args:
        documents: The articles. Whatever they lack of their analysis is made batch by batch.
        groups: The row numbers of each group's articles.
        length: How long each summary is.
        method: Makes the `Worth` of a batch's sentences. It may run on another thread or machine.

    Returns:
        A row for each sentence, with the columns of `GROUP_QUOTES`. A group without words has none.
    """
    batches = in_batches(_members(documents, groups), "group")
    summarise = partial(_summarise_batch, length, method)
    parts = map_chunks(summarise, batches, "Summarising", prepare=partial(_take_batch, documents))
    numbered = [
        quotes.with_columns(batch["group"].unique().sort().gather(quotes["group"]))
        for batch, quotes in zip(batches, parts, strict=True)
    ]
    return pl.concat([pl.DataFrame(schema=GROUP_QUOTES), *numbered])


def in_batches(articles: pl.DataFrame, column: str) -> list[pl.DataFrame]:
    """Divide articles evenly by their `letters`, in order. Those that share a value of the column stay together."""
    total = pl.sum("letters")
    before = pl.col("letters").cum_sum() - pl.col("letters")
    batch = before * (total / BATCH_LETTERS).ceil().cast(pl.Int64) // total.clip(1)
    return articles.with_columns(batch=batch).with_columns(pl.first("batch").over(column)).partition_by("batch")


def take_groups(documents: Documents, groups: Groups) -> Documents:
    """Make one batch of the groups that have a letter, as `Sentences.of` takes it."""
    batch = _take_batch(documents, _members(documents, groups))
    return _in_one_language(batch) if len(batch) else batch


def group_sentences(articles: pl.DataFrame, groups: Groups) -> Sentences:
    """Make the sentences of all the groups at once, to train or compare methods. Every group must have a letter."""
    return Sentences.of(take_groups(analyse_texts(articles), groups))


def chosen_quotes(sentences: Sentences, worth: Worth, length: Length) -> pl.DataFrame:
    """Choose the sentences of each group, and list them in order, with the columns of `GROUP_QUOTES`."""
    chosen = sentences.table[list(chain.from_iterable(choose(sentences, worth, length)))]
    # An article that gives its opening goes first, so that the summary begins with the news.
    priority = pl.max("priority").over("article")
    chosen = chosen.sort(
        "group", -priority, pl.min("order").over("article") * (not sentences.is_story), maintain_order=True
    )
    return copied(chosen.select(list(GROUP_QUOTES)))


def summarise_sentences(sentences: Sentences, worth: Worth, length: Length) -> dict[int, Summary]:
    """Choose and join the sentences of each group, and return the summaries in order, by the groups' numbers."""
    return _by_group(chosen_quotes(sentences, worth, length))


def as_summaries(quotes: pl.DataFrame, reasons: Sequence[str | None]) -> list[Summary]:
    """Make a `Summary` for each group from `group_quotes`. One that has none is empty, and takes its reason."""
    summaries = _by_group(quotes)
    return [summaries.get(group) or Summary.of((), reason=reason) for group, reason in enumerate(reasons)]


def _by_group(quotes: pl.DataFrame) -> dict[int, Summary]:
    sentences = defaultdict(list)
    for group, language, *quote in quotes.select("group", "language", *Quote._fields).iter_rows():
        sentences[group, language].append(Quote(*quote))
    return {group: Summary.of(quoted, language) for (group, language), quoted in sentences.items()}


def _plain_language(texts: pl.Series) -> str | None:
    """Name Urdu or English, if every text is in it beyond doubt. The language model takes a second to load."""
    for language in ("ur", "en"):
        listed = stop_words(language)
        openings = (text.lower().split(maxsplit=OPENING_WORDS)[:OPENING_WORDS] for text in texts)
        shares = (sum(word in listed for word in words) / max(len(words), FEWEST_WORDS) for words in openings)
        if all(share >= STOP_SHARE for share in shares):
            return language
    return None


def _members(documents: Documents, groups: Groups) -> pl.DataFrame:
    """List the `group`, `row` and count of `letters` of each article that has any."""
    pairs = [(group, row) for group, rows in enumerate(groups) for row in dict.fromkeys(rows)]
    members = pl.DataFrame(pairs, {"group": pl.Int64, "row": pl.Int64}, orient="row")
    texts = documents.articles.select("title", "text")[members["row"]]
    letters = texts.select(letters=pl.when(_HAS_LETTER).then(_PROSE.str.len_chars().cast(pl.Int64)))
    return members.hstack(letters).drop_nulls()


def _take_batch(documents: Documents, members: pl.DataFrame) -> Documents:
    """Slice out the members, with their `row` among all the documents, and their `group` numbered from 0."""
    batch = documents.take(members["row"])
    groups = members["group"].rle_id().cast(pl.Int64)
    return batch.with_articles(batch.articles.with_columns(members["row"], groups)).with_known_languages()


def _in_one_language(batch: Documents) -> Documents:
    """Keep each group to its commonest language, or of those that tie to the first."""
    members = batch.articles.select("group", language=batch.languages)
    members = members.with_columns(count=pl.len().over("group", "language"))
    commonest = pl.col("language").get(pl.col("count").arg_max()).over("group")
    kept = members.select(pl.arg_where(pl.col("language") == commonest)).to_series()
    return batch if len(kept) == len(batch) else batch.take(kept)


def _summarise_batch(length: Length, method: Method, batch: Documents) -> pl.DataFrame:
    sentences = Sentences.of(_in_one_language(batch))
    return chosen_quotes(sentences, method(sentences, length), length)


def _gap(before: Quote, after: Quote) -> str:
    """Part two articles by a line break, so that one's words do not seem to go on from the other's speaker."""
    if before.row != after.row:
        return "\n"
    return "" if before.end == after.start else " "
