"""`khabar.stories`, which finds the stories alone."""

from typing import Any, Unpack

from numpy.typing import ArrayLike

from khabar.corpus.options import ReadOptions
from khabar.corpus.read import read_corpus
from khabar.keywords import (
    HardwareKeywords,
    ReadKeywords,
    StoryKeywords,
    pick,
    spell_out_keywords,
)
from khabar.parallel.hardware import running_on
from khabar.story_model.options import StoryOptions
from khabar.story_model.result import Stories, find_stories
from khabar.types import Vectors


class StoryJob(StoryKeywords, HardwareKeywords, ReadKeywords):
    """The keywords of `stories`."""


@spell_out_keywords
def stories(source: Any, *, vectors: ArrayLike | Vectors | None = None, **options: Unpack[StoryJob]) -> Stories:
    """Group the articles that report the same event, such as one match or one flood.

    Args:
        source: The articles: a path, a list of `Path` objects, a list of texts or records, or a pandas or Polars frame.
        vectors: Your own vectors, with a row for each article, in place of an encoder's. Like those, they serve for
            headlines and across languages.

    Returns:
        The stories with their headlines, and each article's story.
    """
    method = StoryOptions(**pick(StoryKeywords, options))
    reading = ReadOptions(**pick(ReadKeywords, options))
    with running_on(**pick(HardwareKeywords, options)):
        return find_stories(read_corpus(source, reading), method, vectors)
