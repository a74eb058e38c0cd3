"""Topics for a whole corpus: fit on a sample or load a model, then place every article."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from khabar.analysis.documents import Documents
from khabar.corpus.sample import draw_sample, text_keys
from khabar.embed.given import check_same_space, with_vectors
from khabar.parallel import repeatable_arithmetic
from khabar.remote import Server
from khabar.topic_model.fit import Fit, fit_model
from khabar.topic_model.guide import guide_seeds, read_guide
from khabar.topic_model.model import Model
from khabar.topic_model.naming import written_names
from khabar.topic_model.options import TopicOptions
from khabar.topic_model.result import Topics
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
    """
    if options.model:
        return apply_model(load_model(Path(options.model)), corpus, vectors, documents)
    if options.save_model:
        check_model_folder(Path(options.save_model))
    server = Server(options.name_server) if options.name_server else None
    is_analysed = documents is not None
    documents = _keyed(corpus, vectors, documents)
    articles = documents.articles
    usable = articles.filter(pl.col("reason").is_null())
    guide = None if options.guide is None else read_guide(options.guide)
    seeds = None if guide is None else guide_seeds(guide, usable)
    sample = draw_sample(usable)
    sampled = documents.take(sample["row"]).with_articles(sample) if is_analysed else Documents.fit(sample)
    with repeatable_arithmetic():
        if options.clusterer_spec == "auto":
            fit = fit_model(sampled, options, seeds, size or len(usable))
        else:
            from khabar.topic_model.clustered import fit_clustered

            fit = fit_clustered(documents.take(usable["row"]).with_analyser(sampled.analyser), sampled, options)
    shown = usable.filter(pl.col("key").is_in([key for keys in fit.typical_keys for key in keys]))
    row_of = dict(shown.sort("id", descending=True).select("key", "row").rows())
    typical = [[row_of[key] for key in keys] for keys in fit.typical_keys]
    model = _renamed(fit, server, str(options.name_model), articles, typical) if server else fit.model
    model = replace(model, settings=options.settings | {"guide": guide})
    assignments = _place(model, documents, fit.placed)
    if options.save_model:
        save_model(model, Path(options.save_model))
    return Topics(corpus, model, assignments, typical, fit.matrix)


def apply_model(model: Model, corpus: Corpus, vectors: Any = None, documents: Documents | None = None) -> Topics:
    documents = _keyed(corpus, vectors, documents)
    articles = documents.articles
    check_same_space(model.space.encoder, articles)
    assignments = _place(model, documents)
    ranked = assignments.with_row_index("row").with_columns(articles["key"]).drop_nulls("topic")
    ranked = ranked.sort(pl.col("shares").arr.max(), "key", descending=True, maintain_order=True)
    clearest = ranked.unique("key", keep="first", maintain_order=True).group_by("topic").agg(pl.col("row").head(5))
    rows_of = dict(clearest.rows())
    return Topics(corpus, model, assignments, [rows_of.get(topic, []) for topic in range(len(model.descriptions))])


def place_corpus(model: Model, corpus: Corpus) -> pl.DataFrame:
    documents = _keyed(corpus, None, None)
    check_same_space(model.space.encoder, documents.articles)
    return _place(model, documents)


def _keyed(corpus: Corpus, vectors: Any, documents: Documents | None) -> Documents:
    articles = corpus.articles if vectors is None else with_vectors(corpus.articles, vectors)
    keys = text_keys(articles) if documents is None or vectors is not None else documents.articles["key"]
    articles = articles.with_columns(keys).with_row_index("row")
    return Documents(articles) if documents is None else documents.with_articles(articles)


def _place(model: Model, documents: Documents, known: pl.DataFrame | None = None) -> pl.DataFrame:
    """A row for each article. Each distinct text is placed once, unless `known` has it already."""
    articles = documents.articles
    placed = [] if known is None else [known]
    rest = articles.filter(pl.col("reason").is_null()).filter(pl.col("key").is_first_distinct())
    if known is not None:
        rest = rest.join(known, on="key", how="anti", maintain_order="left")
    placed += documents.map(model.assign, "Placing articles", rest["row"], threaded=model.space.encoder is None)
    if not placed:  # with nothing to place, one blank text gives the columns their types
        placed = [model.assign(Documents(articles.head(1).with_columns(title=pl.lit(""), text=pl.lit(""))))]
    keys = articles.select(pl.when(pl.col("reason").is_null()).then("key"))
    return keys.join(pl.concat(placed), on="key", how="left", maintain_order="left").drop("key")


def _renamed(fit: Fit, server: Server, writer: str, articles: pl.DataFrame, typical: list[list[int]]) -> Model:
    headline = pl.when(pl.col("title") != "").then("title").otherwise("text")
    unnamed = {
        topic: (description, articles[typical[topic]].select(headline).to_series().to_list())
        for topic, description in enumerate(fit.model.descriptions)
        if topic not in fit.guided
    }
    names = written_names(server, writer, unnamed) if unnamed else {}
    renamed = [replace(found, name=names.get(topic, found.name)) for topic, found in enumerate(fit.model.descriptions)]
    return replace(fit.model, descriptions=renamed)
