"""The topics that a user names in advance, each with a few words or example articles."""

import json
import re
import tomllib
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path

import polars as pl

from khabar.corpus.decoding import decode
from khabar.errors import InputError
from khabar.paths import user_path

Guide = Mapping[str, Sequence[str] | str] | str | PathLike[str]

_SEPARATOR = re.compile("[,،，;؛]")
_FORM = "write a line for each topic, such as `Sport: cricket, hockey, match`"


def read_guide(guide: Guide) -> dict[str, list[str]]:
    """Each topic's seeds: words, phrases, texts, or the ids of articles."""
    if not isinstance(guide, Mapping | str | PathLike):
        raise InputError("A guide names its topics: pass a path, or a dict such as {'Sport': ['cricket', 'hockey']}.")
    named = guide if isinstance(guide, Mapping) else _read(user_path(guide))
    where = "The guide" if isinstance(guide, Mapping) else str(guide)
    if not isinstance(named, Mapping) or not named:
        raise InputError(f"{where} names no topic: {_FORM}.")
    seeds = {}
    for name, given in named.items():
        listed = _SEPARATOR.split(given) if isinstance(given, str) else given if isinstance(given, Sequence) else []
        seeds[str(name).strip()] = own = [seed for value in listed if (seed := str(value).strip())]
        if not own or not str(name).strip():
            raise InputError(f"{where} gives no words for the topic {name!r}: {_FORM}.")
    return seeds


def guide_seeds(guide: Guide, articles: pl.DataFrame) -> pl.DataFrame:
    """A row of name, title and text for each seed."""
    rows = [(name, seed) for name, seeds in read_guide(guide).items() for seed in seeds]
    texts = articles.select("id", "title", "text")
    seeds = pl.DataFrame(rows, ["name", "id"], orient="row").join(
        texts, on="id", how="left", maintain_order="left_right"
    )
    return seeds.select("name", pl.col("title").fill_null(""), pl.col("text").fill_null(pl.col("id")))


def _read(path: Path) -> object:
    try:
        text, _ = decode(path.read_bytes(), str(path), has_option=False)
        parse = {".json": json.loads, ".toml": tomllib.loads}.get(path.suffix.lower())
        return parse(text) if parse else _parse_lines(text, path)
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}): check the path given to --guide.") from error
    except (json.JSONDecodeError, tomllib.TOMLDecodeError) as error:
        raise InputError(f"{path} cannot be read ({error}): mend it, or use a .txt file and {_FORM}.") from error


def _parse_lines(text: str, path: Path) -> dict[str, list[str]]:
    named: dict[str, list[str]] = {}
    for number, line in enumerate(text.splitlines(), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            name, *seeds = re.split("[:：\t]", line.strip(), maxsplit=1)
            if not seeds:
                raise InputError(f"{path}, line {number}, has no colon: {_FORM}.")
            named.setdefault(name.strip(), []).extend(_SEPARATOR.split(seeds[0]))
    return named
