"""`khabar.digest`, which is the main job, and `khabar.load`."""

from typing import Any, Unpack

from numpy.typing import ArrayLike

from khabar.corpus.options import ReadOptions
from khabar.digests.digest import Digest
from khabar.keywords import (
    HardwareKeywords,
    ReadKeywords,
    SectionKeywords,
    TopicKeywords,
    pick,
    spell_out_keywords,
)
from khabar.parallel.hardware import running_on
from khabar.paths import AnyPath, user_path
from khabar.topic_model.options import TopicOptions
from khabar.types import Vectors


class DigestJob(TopicKeywords, SectionKeywords, HardwareKeywords, ReadKeywords):
    """The keywords of `digest`."""


@spell_out_keywords
def digest(
    source: Any,
    out: AnyPath | None = None,
    topics: int | None = None,
    *,
    vectors: ArrayLike | Vectors | None = None,
    overwrite: bool = False,
    **options: Unpack[DigestJob],
) -> Digest:
    """Find the sections, topics and stories in some news, summarise them, and draw a report.

    This is khabar's main job, and what `khabar digest` runs.

    Args:
        source: The articles: a path, a list of `Path` objects, a list of texts or records, or a pandas or Polars frame.
        out: The folder for the report and its tables. Without it, nothing is written until you call `Digest.save`.
        topics: How many topics to find, from 1 to 500. Without it, khabar chooses.
        vectors: Your own vectors, with a row for each article, for its topics and stories. They are not kept, so
            articles that are added later get their topics by their words.
        overwrite: Replace the digest that is in `out`, even if articles or edits are lost by that.

    Returns:
        The digest, with its tables of articles, sections, topics, subtopics and stories.

    Raises:
        InputError: The articles or the options cannot be used as given.
        OutputError: `out` holds other files, or a digest whose articles or edits would be lost.
        ModelError: A model that the job needs cannot be had.
    """
    method = TopicOptions(topics=topics, **pick(TopicKeywords, options))
    reading = ReadOptions(**pick(ReadKeywords, options))
    folder = None if out is None else user_path(out)
    with running_on(**pick(HardwareKeywords, options)):
        return Digest.build(source, method, pick(SectionKeywords, options), reading, folder, overwrite, vectors)


def load(folder: AnyPath) -> Digest:
    """Open a digest that was saved, with any edits that were made to its `topics.csv`.

    Args:
        folder: The folder that `khabar digest` or `Digest.save` wrote.

    Returns:
        The digest, to read, add to or report on.
    """
    return Digest.load(user_path(folder))
