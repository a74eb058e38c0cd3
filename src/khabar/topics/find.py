"""Topics for a whole corpus, as tables."""

from dataclasses import dataclass
from functools import cached_property

import polars as pl

from khabar import progress
from khabar.corpus.write import with_results
from khabar.parallel import repeatable_arithmetic
from khabar.topics.model import Model, fit_model
from khabar.topics.options import TopicOptions
from khabar.topics.sample import draw_sample, text_keys
from khabar.types import Corpus

CHUNK_ROWS = 5000


@dataclass(frozen=True, repr=False)
class Topics:
    corpus: Corpus
    model: Model
    placements: pl.DataFrame  # topic and language for each row of the corpus, null where it is unusable
    typical_rows: list[list[int]]

    @cached_property
    def topics(self) -> pl.DataFrame:
        """A row per topic, largest first: topic, name, articles, share, keywords, phrases and typical (ids)."""
        ids, sizes = self.corpus.articles["id"], dict(self.placements["topic"].drop_nulls().value_counts().rows())
        rows = [
            {
                "topic": topic,
                "name": description.name,
                "articles": sizes[topic],
                "share": round(sizes[topic] / sum(sizes.values()), 4),
                "keywords": [word for wording in description.wordings for word in wording.keywords],
                "phrases": [phrase for wording in description.wordings for phrase in wording.phrases],
                "typical": ids.gather(self.typical_rows[topic]).to_list(),
            }
            for topic, description in enumerate(self.model.descriptions)
        ]
        lists = dict.fromkeys(("keywords", "phrases", "typical"), pl.List(pl.String))
        return pl.DataFrame(rows, schema_overrides=lists).sort("articles", descending=True, maintain_order=True)

    @cached_property
    def articles(self) -> pl.DataFrame:
        """A row per input row: id, topic, topic_name, the reason where there is no topic, then the user's columns."""
        names = pl.Series([description.name for description in self.model.descriptions])
        topics = self.placements["topic"]
        results = pl.DataFrame(
            {"topic": topics, "topic_name": names.gather(topics), "reason": self.corpus.articles["reason"]}
        )
        return with_results(self.corpus, results)

    @property
    def labels(self) -> list[int | None]:
        return self.placements["topic"].to_list()

    def __repr__(self) -> str:
        lines = (f"{topic:>3} {size:>7,}  {name}" for topic, name, size in self.topics[:, :3].rows())
        return "\n".join([f"{len(self.topics)} topics in {self.topics['articles'].sum():,} articles", *lines])


def find_topics(corpus: Corpus, options: TopicOptions) -> Topics:
    articles = corpus.articles.with_columns(text_keys(corpus.articles)).with_row_index("row")
    usable = articles.filter(pl.col("reason").is_null())
    with repeatable_arithmetic():
        fit = fit_model(draw_sample(usable), options)
        rest = usable.filter(pl.col("key").is_first_distinct(), ~pl.col("key").is_in(fit.placed["key"].implode()))
        placed = [fit.placed]
        with progress.task("Placing articles", len(rest)) as advance:
            for chunk in rest.iter_slices(CHUNK_ROWS):
                placed.append(fit.model.assign(chunk))
                advance(len(chunk))
    keys = articles.select(pl.when(pl.col("reason").is_null()).then("key"))
    placements = keys.join(pl.concat(placed), on="key", how="left", maintain_order="left").drop("key")
    shown = usable.filter(pl.col("key").is_in([key for keys in fit.typical_keys for key in keys]))
    row_of = dict(shown.sort("id", descending=True).select("key", "row").rows())
    return Topics(corpus, fit.model, placements, [[row_of[key] for key in keys] for keys in fit.typical_keys])
