"""Topics, stories, summaries and a report from a pile of news, in any language."""

import sys
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

from khabar.telemetry import turn_off_telemetry

if TYPE_CHECKING:
    from khabar.api import digest as digest
    from khabar.api import load as load
    from khabar.api import stories as stories
    from khabar.api import topics as topics
    from khabar.cli.terminal import show_progress as show_progress
    from khabar.corpus.clean.build import clean as clean
    from khabar.corpus.collect.run import collect as collect
    from khabar.digests.digest import Digest as Digest
    from khabar.errors import KhabarError as KhabarError
    from khabar.experiments.evaluation import evaluate as evaluate
    from khabar.experiments.result import Bench as Bench
    from khabar.experiments.run import bench as bench
    from khabar.parallel.hardware import running_on as running_on
    from khabar.story_model.result import Stories as Stories
    from khabar.summaries.groups import Summary as Summary
    from khabar.summaries.tables import Summaries as Summaries
    from khabar.summaries.tables import summarize as summarize
    from khabar.text.segmenting import segment as segment
    from khabar.text.tagging import tag as tag
    from khabar.topic_model.estimator import TopicModel as TopicModel
    from khabar.topic_model.result import Topics as Topics
    from khabar.train.segmenter import train_segmenter as train_segmenter
    from khabar.train.summarizer import train_summarizer as train_summarizer
    from khabar.train.tagger import train_tagger as train_tagger
    from khabar.types import Vectors as Vectors

_HOMES = {
    "digest": "api",
    "topics": "api",
    "stories": "api",
    "load": "api",
    "running_on": "parallel.hardware",
    "summarize": "summaries.tables",
    "Summary": "summaries.groups",
    "Summaries": "summaries.tables",
    "clean": "corpus.clean.build",
    "evaluate": "experiments.evaluation",
    "bench": "experiments.run",
    "Bench": "experiments.result",
    "collect": "corpus.collect.run",
    "segment": "text.segmenting",
    "tag": "text.tagging",
    "train_segmenter": "train.segmenter",
    "train_summarizer": "train.summarizer",
    "train_tagger": "train.tagger",
    "show_progress": "cli.terminal",
    "Digest": "digests.digest",
    "Topics": "topic_model.result",
    "Stories": "story_model.result",
    "TopicModel": "topic_model.estimator",
    "Vectors": "types",
    "KhabarError": "errors",
}
__all__ = list(_HOMES)
__version__ = "0.1.0"


class _Package(ModuleType):
    """Exports load on first use, so that `khabar --help` imports none of them."""

    def __getattr__(self, name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module 'khabar' has no attribute {name!r}")
        return getattr(import_module(f"khabar.{_HOMES[name]}"), name)

    def __setattr__(self, name: str, value: Any) -> None:
        # Importing the subpackage `khabar.digest` must not hide the function of that name.
        if not (name in _HOMES and isinstance(value, ModuleType)):
            super().__setattr__(name, value)

    def __dir__(self) -> list[str]:
        return [*__all__, "__version__"]


sys.modules[__name__].__class__ = _Package
turn_off_telemetry()  # here, so that it comes before any of khabar's imports, in a Ray worker too
