"""Topics from file to file, with no more in memory than a chunk, the sample and the model."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from khabar.corpus.spool import spooled
from khabar.topic_model.find import find_topics, place_corpus
from khabar.topic_model.guide import read_guide
from khabar.topic_model.options import TopicOptions
from khabar.topic_model.result import RESULTS, described, results_of
from khabar.topic_model.saved import load_model
from khabar.types import Corpus


def stream_topics(chunks: Iterator[Corpus], options: TopicOptions, out: Path | None) -> pl.DataFrame:
    """Write what `find_topics` would give, and return the table of topics."""
    saved = load_model(Path(options.model)) if options.model else None
    examples = [seed for seeds in read_guide(options.guide).values() for seed in seeds] if options.guide else []
    labels = []
    with spooled(chunks, RESULTS, out, examples) as spool:
        model = saved or find_topics(Corpus.of(spool.sample), options, size=spool.usable_rows).model

        def placed(chunk: Corpus) -> pl.DataFrame:
            assignments = place_corpus(model, chunk)
            labels.append(assignments["topic"])
            return results_of(model, assignments, chunk)

        spool.write(placed, out)
    topics = described("topic", model.descriptions, pl.concat(labels))
    return topics.sort("articles", descending=True, maintain_order=True)
