"""The articles of one language, made ready to be grouped."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from khabar.analysis.documents import SHORT_WORDS, Documents
from khabar.analysis.tuning import TUNING as ANALYSIS
from khabar.cluster.kmeans import from_zero, membership
from khabar.story_model.events import Scorer, agglomerate, event_odds
from khabar.story_model.evidence import Evidence, gather_evidence
from khabar.story_model.graph import connected, distinct_pairs
from khabar.story_model.groups import Reports
from khabar.story_model.labels import joined_by_id
from khabar.story_model.pairs import dot_products, products_with_own
from khabar.story_model.timing import without_stray_dates
from khabar.story_model.tuning import (
    ARTICLE_WEIGHTS,
    EMBEDDED_HEADLINE_WEIGHTS,
    HEADLINE_WEIGHTS,
    TEASER_WEIGHTS,
    TUNING,
)
from khabar.types import Floats, Ints

SECONDS_A_DAY = 86_400


@dataclass(frozen=True)
class Stream:
    """The distinct reports among some articles. Reprints count once, lest they be each other's only neighbours.

    Attributes:
        language: The code of their language.
        rows: Where the articles stand among those of all languages.
        leads: The articles, with only the words that `sorted_leads` keeps.
        reports: A group for each distinct report.
        pairs: The pairs of reports that are neighbours.
        report_of: For each article, the number of its report.
        stories: For each report, the story that it was published in, or -1.
        copies: For each article, the first row among its copies, which may differ from it by a paragraph.
    """

    language: str
    rows: Ints
    leads: Documents
    reports: Reports
    pairs: Ints
    report_of: Ints
    stories: Ints
    copies: Ints

    @classmethod
    def of(cls, documents: Documents, leads: Documents, language: str, rows: Ints, embeddings: Floats) -> "Stream":
        """Read those `rows` of the `sorted_leads` of some documents. Only headlines use their embeddings."""
        leads = leads if len(rows) == len(leads) else leads.take(rows)
        is_short = leads.is_short
        evidence, copies = gather_evidence(documents, leads.articles["position"], language, is_short)
        articles = _with_reports(leads, evidence, copies)
        # The same text may have come with a wrong date, and its event was when the text first appeared.
        trusted = without_stray_dates(articles.select("date", story="report"))["date"]
        reports = articles.with_columns(trusted).group_by("report").agg(pl.min("row", "date", "story")).sort("report")
        originals = reports["row"].to_numpy()
        embeddings = embeddings[rows[originals]]
        evidence = Evidence(**{name: matrix[originals] for name, matrix in vars(evidence).items()})
        groups, pairs = Reports.of(
            evidence,
            embeddings if is_short and embeddings.any() else embeddings[:, :0],
            reports["date"].dt.epoch("s").to_numpy() / SECONDS_A_DAY,
        )
        published = reports["story"].fill_null(-1).to_numpy()
        return cls(language, rows, leads, groups, pairs, articles["report"].to_numpy(), published, copies)

    @property
    def weights(self) -> Mapping[str, float]:
        """The fitted weights that suit this kind of text."""
        if not self.leads.is_short:
            return ARTICLE_WEIGHTS
        weights = EMBEDDED_HEADLINE_WEIGHTS if self.reports.embeddings.shape[1] else HEADLINE_WEIGHTS
        return weights | TEASER_WEIGHTS if self.has_teasers else weights

    @property
    def has_teasers(self) -> bool:
        """Whether most texts are short, and yet have a sentence beyond their headline."""
        return bool(TUNING.teaser_words <= np.median(self.leads.words.lengths) < SHORT_WORDS)

    def events(self, score: Scorer[Reports] | None = None) -> Ints:
        """Label each article with its event, from 0. Reports that were published together stay together."""
        starts = joined_by_id(self.stories)
        labels = agglomerate(
            self.reports.merged(starts),
            distinct_pairs(starts[self.pairs])[0],
            score or partial(event_odds, weights=self.weights),
            is_settled=np.bincount(starts, self.stories >= 0) > 0,
            margin=0 if self.leads.is_short else TUNING.margin,  # a story may have hundreds of headlines
        )
        return labels[starts][self.report_of]

    def of_reports(self, labels: Ints) -> Ints:
        """Give each report the label that its articles share."""
        shared = np.empty(len(self.reports), labels.dtype)
        shared[self.report_of] = labels
        return shared

    def typicality(self, labels: Ints) -> Floats:
        """Sum each article's similarity to the reports of its story, itself among them."""
        stories = from_zero(self.of_reports(labels))
        members = membership(stories, stories.max() + 1).tocsr()
        by_terms = products_with_own(self.reports.terms, members @ self.reports.terms, stories)
        by_embeddings = np.einsum("ij,ij->i", self.reports.embeddings, (members @ self.reports.embeddings)[stories])
        return (by_terms + by_embeddings)[self.report_of]


def sorted_leads(documents: Documents, articles: pl.DataFrame) -> Documents:
    """Put articles with `key`, `date` and `story` in a fixed order, so that the order of the rows changes nothing.

    Each keeps only the words that its headline, its affair's name and its length are judged by. The rest are read chunk
    by chunk, at the `position` that it has in `documents`.
    """
    articles = articles.with_row_index("position")
    leads = documents.with_articles(articles).leads(max(ANALYSIS.lead_words, TUNING.lead_words, SHORT_WORDS))
    return leads.take(articles.sort("key", "date", "story")["position"])


def in_order(streams: Sequence[Stream], values: Sequence[np.ndarray]) -> np.ndarray:
    """Put the values of each stream's articles back in the order of all the articles."""
    return np.concatenate(values)[np.argsort(np.concatenate([stream.rows for stream in streams]))]


def kept_apart(streams: Sequence[Stream], labels: Sequence[Ints]) -> Ints:
    """Do the same for labels, so that no two streams share one."""
    return from_zero(in_order(streams, [own * len(streams) + rank for rank, own in enumerate(labels)]))


def _with_reports(leads: Documents, evidence: Evidence, copies: Ints) -> pl.DataFrame:
    """Give each article a `report` that it shares with its reprints, and the `story` in which they were published.

    The same article is one report whatever its dates. The same headline is not: gold rises on many days.
    """
    lengths = leads.words.lengths
    articles = leads.articles.select("key", "date", "story").with_row_index("row")
    day = pl.when(pl.Series(lengths < TUNING.teaser_words)).then(pl.col("date").dt.date())
    same_text = articles.select("row", first=pl.first("row").over("key", day)).to_numpy().T
    near = distinct_pairs(np.stack([np.arange(len(copies)), copies]))[0]
    is_reprint = dot_products(evidence.terms, near) >= TUNING.reprint_similarity
    is_reprint &= lengths[near].min(axis=0) >= SHORT_WORDS  # in fewer words, one changed figure is the whole news
    articles = articles.with_columns(text=connected(len(copies), np.hstack([same_text, near[:, is_reprint]])))
    articles = articles.with_columns(pl.col("story").fill_null(pl.max("story").over("text")))
    return articles.with_columns(report=pl.first("row").over("text", "story").rank("dense").cast(pl.Int64) - 1)
