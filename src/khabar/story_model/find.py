"""Stories for a set of articles, some of which may have theirs already."""

import numpy as np
import polars as pl

from khabar import progress
from khabar.analysis.documents import Documents
from khabar.embed.centre import LanguageCentres
from khabar.embed.choice import choose_encoder
from khabar.parallel import repeatable_arithmetic
from khabar.story_model.affairs import find_affairs
from khabar.story_model.bridge import bridge, gather_clues
from khabar.story_model.headlines import headline_scores
from khabar.story_model.labels import joined_by_id, shared_ids, with_new_ids
from khabar.story_model.options import StoryOptions
from khabar.story_model.stream import Stream, in_order, kept_apart, sorted_leads
from khabar.story_model.tuning import TUNING
from khabar.types import Flags, Floats, Ints

_KEPT = {
    "story": pl.Int64,
    "affair": pl.Int64,
    "affair_name": pl.String,
    "typicality": pl.Float64,
    "headline_score": pl.Float64,
}
JUDGED_ROWS = 1000  # enough to tell headlines from full articles


def group_stories(
    documents: Documents, options: StoryOptions, first_story: int = 0, first_affair: int = 0
) -> pl.DataFrame:
    """Group the reports of each event into a story, and the stories of each running matter into an affair.

    Args:
        documents: Usable articles with `key` and `date`. Those that come with a `story`, an `affair` or an
            `affair_name` keep it. A story whose articles all come with a `headline_score` keeps its headline.
        options: The choice of encoder.
        first_story: The id of the earliest new story. Later ones count on from it.
        first_affair: The same for affairs.

    Returns:
        For each article: its `story`; the `affair` of that story, with its `affair_name`, and the story that it
        `follows`, or nulls; a number for its `copies`; its `typicality`; and its `headline_score`.
    """
    published = {name: documents.articles.get_column(name, default=pl.lit(None, kind)) for name, kind in _KEPT.items()}
    leads = sorted_leads(documents, documents.articles.with_columns(**published))
    articles = leads.articles
    languages = language_flags(leads)
    with repeatable_arithmetic():
        embeddings = embed(documents, articles["position"], options, languages)
        with progress.task("Finding stories"):
            streams = [
                Stream.of(documents, leads, code, np.flatnonzero(flags), embeddings)
                for code, flags in languages.items()
            ]
            labels = kept_apart(streams, [stream.events() for stream in streams])
            # A published story may hold several languages, and each was grouped apart.
            labels = joined_by_id(shared_ids(articles["story"].fill_null(-1).to_numpy(), labels)[labels], labels)
            if len(streams) > 1:
                clues = gather_clues(documents, articles["position"])
                labels = bridge(articles, clues, embeddings, labels, list(languages.values()))
            stories = with_new_ids(articles, labels, "story", first_story)
            affairs = find_affairs(streams, articles.with_columns(stories), first_affair)
            standing = _standing(streams, labels, articles.with_columns(stories))
            return affairs.with_columns(stories, *standing)[articles["position"].arg_sort()]


def language_flags(documents: Documents) -> dict[str, Flags]:
    """Flag the articles of each language that has any, commonest first. Strays count with the commonest."""
    main, *others = documents.analyser.languages
    flags = {main: ~np.isin(documents.languages, others)} | {code: documents.languages == code for code in others}
    return {code: own for code, own in flags.items() if own.any()}


def embed(documents: Documents, rows: pl.Series, options: StoryOptions, languages: dict[str, Flags]) -> Floats:
    """Embed those rows if they are headlines or in several languages, and centre each language's embeddings."""
    sample = documents.take(rows.head(JUDGED_ROWS))
    encoder = choose_encoder(options.embedder, options.precision, sample, options.keeps_encoder)
    if encoder is None:
        return np.zeros((len(rows), 0), np.float32)
    parts = documents.map(encoder.transform, "Embedding", rows, threaded=False)
    embeddings = np.vstack([part.values for part in parts])
    del parts
    is_known = embeddings.any(axis=1)
    codes = np.array(list(languages))[np.argmax(list(languages.values()), axis=0)][is_known]
    if is_known.any():
        centres = LanguageCentres.fit(embeddings[is_known], codes, encoder.is_centred)
        embeddings[is_known] = centres.apply(embeddings[is_known], codes)
    return embeddings


def _standing(streams: list[Stream], labels: Ints, articles: pl.DataFrame) -> pl.DataFrame:
    """Say how each article stands to the others of its story, unless that is known for all of them."""
    is_known = ~pl.col("headline_score").has_nulls().over("story")
    # The titles of the known stories show which words are common. Left alone, they have no figures to compare.
    judged = joined_by_id(np.where(articles.select(is_known).to_series(), -1, labels))
    typicalities = []
    scores = []
    for stream in streams:
        stories = judged[stream.rows]
        typicalities.append(stream.typicality(labels[stream.rows]))
        scores.append(headline_scores(stream.leads, stream.language, stories, typicalities[-1], stream.copies))
    scores[0] += TUNING.main_language_lead
    return articles.select(
        pl.when(is_known).then("typicality").otherwise(pl.Series(in_order(streams, typicalities), dtype=pl.Float64)),
        pl.when(is_known).then("headline_score").otherwise(pl.Series(in_order(streams, scores))),
        copies=kept_apart(streams, [stream.copies for stream in streams]),
    )
