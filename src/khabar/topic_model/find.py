"""Topics for a whole corpus: fit on a sample or load a model, then assign every article."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from khabar.analysis.documents import TOKENISED_ROWS, Documents
from khabar.analysis.guide import example_ids, guide_seeds, read_guide
from khabar.corpus.output.spool import spooled
from khabar.corpus.sample import draw_sample, text_keys
from khabar.embed.choice import check_same_space, with_vectors
from khabar.errors import ModelError
from khabar.parallel import repeatable_arithmetic
from khabar.paths import AnyPath
from khabar.remote import Server
from khabar.topic_model.closeness import IS_OUTLIER
from khabar.topic_model.fit import EXAMPLES, fit_model, in_words_alone
from khabar.topic_model.keywords import with_written_names
from khabar.topic_model.model import Model
from khabar.topic_model.options import TopicOptions
from khabar.topic_model.result import RESULTS, Topics, described, largest_first, results_of
from khabar.topic_model.saved import check_model_folder, load_model, save_model
from khabar.types import Corpus


def find_topics(
    corpus: Corpus,
    options: TopicOptions,
    vectors: Any = None,
    size: int | None = None,
    documents: Documents | None = None,
) -> Topics:
    """Find the topics of a corpus, and assign each article to one.

    Args:
        corpus: The articles.
        options: The method and its settings.
        vectors: The user's own vectors, if any.
        size: The number of usable articles in all, where `corpus` is only their sample.
        documents: The corpus's analysis, if it has been made. Otherwise each chunk's is made and dropped in turn.

    Returns:
        The fitted model, with an assignment for each row of the corpus.
    """
    if options.model:
        return apply_model(_saved_model(options.model, options.outliers), corpus, vectors, documents)
    if options.save_model:
        check_model_folder(options.save_model)
    server = Server(options.name_server) if options.name_server else None
    is_analysed = documents is not None
    documents = _keyed(corpus, vectors, documents)
    usable = documents.articles.filter(pl.col("reason").is_null())
    guide = None if options.guide is None else read_guide(options.guide)
    seeds = None if guide is None else guide_seeds(guide, usable)
    drawn = draw_sample(usable)
    sample = documents.take(drawn["row"]).with_articles(drawn) if is_analysed else Documents.fit(drawn)
    if options.stop_words:
        sample = sample.with_stop_words(options.stop_words)
    suited = options if vectors is not None else options.suiting(sample.analyser.languages)
    matrix = None
    with repeatable_arithmetic():
        if options.clusterer_spec == "auto":
            model, assigned = fit_model(sample, suited, seeds, size or len(usable))
        else:
            from khabar.topic_model.clustered import fit_clustered

            all_usable = documents.take(usable["row"]).with_analyser(sample.analyser)
            model, assigned, matrix = fit_clustered(all_usable, sample, suited)
    shown = usable.filter(pl.col("key").is_in([key for keys in model.typical_keys for key in keys]))
    row_of_key = dict(shown.sort("id", descending=True).select("key", "row").rows())
    typical_rows = [[row_of_key[key] for key in keys] for keys in model.typical_keys]
    model = replace(model, settings=options.settings | {"guide": guide})
    if server:
        examples = [corpus.articles[rows] for rows in typical_rows]
        descriptions = with_written_names(model.descriptions, examples, guide or (), server, str(options.name_model))
        model = replace(model, descriptions=descriptions)
    assignments = _assign_all(model, documents, assigned)
    if options.save_model:
        save_model(model, options.save_model)
    return Topics(corpus, model, assignments, typical_rows, matrix)


def apply_model(model: Model, corpus: Corpus, vectors: Any = None, documents: Documents | None = None) -> Topics:
    """Assign each article of a corpus to one of a fitted model's topics.

    Args:
        model: The topics.
        corpus: The articles.
        vectors: The user's own vectors, if the model was fitted on such.
        documents: The corpus's analysis, if it has been made.

    Returns:
        The assignments. A topic's typical articles are those with the largest share of it.
    """
    documents = _keyed(corpus, vectors, documents)
    assignments = _assign_all(model, documents)
    ranked = assignments.with_row_index("row").with_columns(documents.articles["key"]).drop_nulls("topic")
    ranked = ranked.sort(pl.col("shares").arr.max(), "key", descending=True, maintain_order=True)
    distinct = ranked.unique("key", keep="first", maintain_order=True)
    rows_of_topic = dict(distinct.group_by("topic").agg(pl.col("row").head(EXAMPLES)).rows())
    typical_rows = [rows_of_topic.get(topic, []) for topic in range(len(model.descriptions))]
    return Topics(corpus, model, assignments, typical_rows)


def without_given_vectors(topics: Topics, vectors: Any, documents: Documents) -> Topics:
    """Keep the assignments that the user's vectors gave, with a model that places further articles by their words."""
    documents = _keyed(topics.corpus, vectors, documents)
    sample = documents.take(draw_sample(documents.articles.filter(pl.col("reason").is_null()))["row"])
    model = topics.model
    with repeatable_arithmetic():
        model = in_words_alone(model, model.space.transform(sample.with_analyser(model.analyser)))
    return replace(topics, model=model)


def stream_topics(chunks: Iterator[Corpus], options: TopicOptions, out: Path | None) -> pl.DataFrame:
    """Do what `find_topics` does, with no more in memory than a chunk, the sample and the model.

    Args:
        chunks: The corpus, in parts.
        options: The method and its settings.
        out: The file to write each article's row to, if any.

    Returns:
        The table of topics, largest first.
    """
    saved = _saved_model(options.model, options.outliers) if options.model else None
    labels = []
    with spooled(chunks, RESULTS, out, example_ids(options.guide)) as spool:
        model = saved or find_topics(Corpus.of(spool.sample), options, size=spool.usable_rows).model

        def results_for(articles: pl.DataFrame) -> pl.DataFrame:
            assignments = _assign_all(model, Documents(articles.with_row_index("row")))
            labels.append(assignments["topic"])
            return results_of(model, assignments, Corpus.of(articles))

        spool.write(results_for, out)
    return largest_first(described("topic", model.descriptions, pl.concat(labels)), model.descriptions)


def _saved_model(folder: AnyPath, outliers: bool) -> Model:
    model = load_model(folder)
    if outliers and model.centres is None:
        raise ModelError(f"{folder} has format 1, which cannot tell outliers: fit it again, or leave out --outliers.")
    return replace(model, settings=model.settings | {"outliers": True}) if outliers else model


def _keyed(corpus: Corpus, vectors: Any = None, documents: Documents | None = None) -> Documents:
    """Give each article its `row`, the `key` that its copies share, and any vector of the user's."""
    articles = corpus.articles if vectors is None else with_vectors(corpus.articles, vectors, corpus.index)
    keys = text_keys(articles) if documents is None or vectors is not None else documents.articles["key"]
    articles = articles.with_columns(keys).with_row_index("row")
    return Documents(articles) if documents is None else documents.with_articles(articles)


def _assign_all(model: Model, documents: Documents, assigned: pl.DataFrame | None = None) -> pl.DataFrame:
    """Give each article a row of assignments. Each distinct text is scored once, unless it is `assigned` already."""
    articles = documents.articles
    rest = articles.filter(pl.col("reason").is_null()).filter(pl.col("key").is_first_distinct())
    parts = []
    if assigned is None:
        check_same_space(model.space.embedder, articles)
    else:
        parts.append(assigned)
        rest = rest.join(assigned, on="key", how="anti", maintain_order="left")
    parts += documents.map(model.assign, "Placing articles", rest["row"], model.space.is_light, TOKENISED_ROWS)
    if not parts:  # with nothing to assign, one blank text gives the columns their types
        parts = [model.assign(Documents(articles.head(1).with_columns(title=pl.lit(""), text=pl.lit(""))))]
    keys = articles.select(pl.when(pl.col("reason").is_null()).then("key"))
    assignments = keys.join(pl.concat(parts), on="key", how="left", maintain_order="left").drop("key")
    if model.settings.get("outliers"):
        return assignments.with_columns(pl.when(~IS_OUTLIER).then(pl.col("topic", "subtopic", "shares")))
    return assignments
