"""The commands, as functions."""

from dataclasses import fields
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from khabar.corpus.options import ReadOptions
from khabar.corpus.read import read_corpus
from khabar.digest.build import Digest, build_digest
from khabar.digest.folder import check_folder
from khabar.topics.find import find_topics
from khabar.topics.options import TopicOptions
from khabar.topics.result import Topics

Options = TypeVar("Options", ReadOptions, TopicOptions)


def topics(source: Any, topics: int | None = None, *, vectors: Any = None, **options: Any) -> Topics:
    """Group articles by subject.

    `source` is a path, a list of paths, a list of texts, or a pandas or Polars frame. The options are the command's,
    with underscores: `text_column="body"`, `embedder="tfidf"`.
    """
    method = _take(TopicOptions, options, topics=topics)
    return find_topics(read_corpus(source, ReadOptions(needs_dates=False, **options)), method, vectors)


def digest(
    source: Any,
    out: str | PathLike[str] | None = None,
    topics: int | None = None,
    *,
    overwrite: bool = False,
    **options: Any,
) -> Digest:
    """The main job. It takes what `topics` takes, and writes the report and tables to the folder `out` if given."""
    method = _take(TopicOptions, options, topics=topics)
    if out is not None:
        check_folder(Path(out), overwrite)
    result = build_digest(read_corpus(source, ReadOptions(**options)), method)
    if out is not None:
        result.save(out, overwrite)
    return result


def _take(kind: type[Options], options: dict[str, Any], **given: Any) -> Options:
    return kind(**given, **{field.name: options.pop(field.name) for field in fields(kind) if field.name in options})
