"""Options that several commands share, declared once."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, TypeVar

import typer

from khabar.corpus.options import DATE_ORDERS, ROLES
from khabar.keywords import ReadKeywords
from khabar.parallel.hardware import Hardware, running_on
from khabar.paths import user_path
from khabar.story_model.options import StoryOptions
from khabar.topic_model.options import TopicOptions
from khabar.topic_model.presets import PRESETS

Inputs = Annotated[list[Path], typer.Argument(metavar="INPUT", help="Files, folders or globs; - is standard input.")]
OutFile = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="A .csv, .xlsx, .jsonl or .parquet file. Without it, a table is shown."),
]

Result = TypeVar("Result")


def _option(kind: Any, metavar: str, help: str) -> Any:
    return Annotated[kind, typer.Option(metavar=metavar, help=help, show_default=False)]


_PRECISION = _option(str, "KIND", "The encoder's arithmetic: int8 (the default) or float32.")
_GROUPS: dict[type, dict[str, Any]] = {
    TopicOptions: {
        "topics": _option(int | None, "N", "How many topics. Without it, khabar chooses."),
        "embedder": _option(str, "SPEC", "auto (the default), tfidf for words alone, hf:MODEL, ollama:MODEL, ..."),
        "clusterer": _option(str, "SPEC", "auto (the default), kmeans, agglomerative, hdbscan, bertopic, ..."),
        "method": _option(str | None, "NAME", f"An embedder with a clusterer: {', '.join(PRESETS)}."),
        "seed": _option(int, "N", "The seed of a named embedder or clusterer."),
        "precision": _PRECISION,
        "guide": _option(Path | None, "FILE", "Topics that you name, a line each: 'Sport: cricket, hockey'."),
        "model": _option(Path | None, "DIR", "Use the topics of a saved model."),
        "save_model": _option(Path | None, "DIR", "Save the model, to use again with --model."),
        "name_server": _option(str | None, "URL", "Send keywords and headlines to this OpenAI-style server for names."),
        "name_model": _option(str | None, "NAME", "The language model that writes those names."),
    },
    StoryOptions: {
        "embedder": _option(str, "SPEC", "auto (the default), tfidf for words alone, or hf:MODEL."),
        "precision": _PRECISION,
    },
    Hardware: {
        "ray": _option(str | None, "ADDRESS", "Spread the work over the Ray cluster at HOST:PORT, or auto."),
        "device": _option(str, "KIND", "Where encoders run: cpu (the default) or cuda."),
    },
    ReadKeywords: {
        **{f"{role}_column": _option(str | None, "NAME", f"The column with each article's {role}.") for role in ROLES},
        "date_order": _option(str | None, "ORDER", f"How to read 01/02/2024: {', '.join(DATE_ORDERS)}."),
        "timezone": _option(str | None, "ZONE", "Where a day ends, such as Asia/Karachi. Without it, UTC."),
        "encoding": _option(str | None, "NAME", "The files' encoding, such as cp1256."),
        "sheet": _option(str | None, "NAME", "The one sheet to read from a workbook."),
    },
}


def with_option_groups(command: Callable[..., Result]) -> Callable[..., Result]:
    """Show each field of a parameter such as `TopicOptions` as an option, and gather them again."""
    own = inspect.signature(command).parameters.values()
    groups = {parameter.name: parameter.annotation for parameter in own if parameter.annotation in _GROUPS}
    spread = [
        inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, default=getattr(kind, name, None), annotation=annotation
        )
        for kind in groups.values()
        for name, annotation in _GROUPS[kind].items()
    ]
    parameters = [parameter for parameter in own if parameter.name not in groups] + spread

    @wraps(command)
    def run(**given: Any) -> Result:
        gathered = {group: kind(**{name: given.pop(name) for name in _GROUPS[kind]}) for group, kind in groups.items()}
        with running_on(**vars(gathered.get("hardware", Hardware()))):
            return command(**given, **gathered)

    vars(run)["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def with_home_folder(command: Callable[..., Result]) -> Callable[..., Result]:
    """Read `~` in each path as the home folder, since the shells of Windows do not."""

    def expanded(value: Any) -> Any:
        if isinstance(value, list):
            return [expanded(item) for item in value]
        return user_path(value) if isinstance(value, Path) else value

    @wraps(command)
    def run(**given: Any) -> Result:
        return command(**{name: expanded(value) for name, value in given.items()})

    return run
