"""`khabar.topics`, which finds the topics alone."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Unpack

from numpy.typing import ArrayLike

from khabar.corpus.options import ReadOptions
from khabar.corpus.read import read_corpus
from khabar.keywords import (
    HardwareKeywords,
    ReadKeywords,
    TopicKeywords,
    pick,
    spell_out_keywords,
)
from khabar.parallel.hardware import running_on
from khabar.topic_model.find import find_topics
from khabar.topic_model.options import TopicOptions
from khabar.topic_model.result import Topics
from khabar.types import Vectors


class TopicJob(TopicKeywords, HardwareKeywords, ReadKeywords):
    """The keywords of `topics`."""


@spell_out_keywords
def topics(
    source: Any,
    topics: int | None = None,
    *,
    vectors: ArrayLike | Vectors | None = None,
    stop_words: Iterable[str] | None = None,
    **options: Unpack[TopicJob],
) -> Topics:
    """Group articles by their subject, such as cricket or the economy.

    Args:
        source: The articles: a path, a list of `Path` objects, a list of texts or records, or a pandas or Polars frame.
        topics: How many topics to find, from 1 to 500. Without it, khabar chooses.
        vectors: Your own vectors, with a row for each article, to use beside the articles' words.
        stop_words: Words to ignore, beside the stop words of the articles' languages.

    Returns:
        The topics with their names and keywords, and each article's topic.
    """
    method = TopicOptions(topics=topics, stop_words=stop_words, **pick(TopicKeywords, options))
    reading = ReadOptions(needs_dates=False, **pick(ReadKeywords, options))
    with running_on(**pick(HardwareKeywords, options)):
        return replace(find_topics(read_corpus(source, reading), method, vectors), reading=reading)
