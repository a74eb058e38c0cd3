"""A user's file of topics or sections: a name for each, with a few words or example articles as its seeds."""

import json
import re
import tomllib
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path

import polars as pl

from khabar.corpus.decoding import decode
from khabar.errors import InputError
from khabar.keywords import Guide
from khabar.paths import user_path

_SEPARATOR = re.compile("[,،，;؛]")
_FORM = "write a line for each {}, such as `Sport: cricket, hockey, match`"
_EXAMPLE = {"Sport": ["cricket", "hockey"]}


def read_guide(guide: Guide, kind: str = "topic", option: str = "--guide") -> dict[str, list[str]]:
    """Read and check a guide.

    Args:
        guide: A mapping from names to seeds, or the path of a text, JSON or TOML file.
        kind: What the names stand for, in messages.
        option: The option that gave the guide, in messages.

    Returns:
        Each name's seeds: words, phrases, texts, or the ids of articles.
    """
    if not isinstance(guide, Mapping | str | PathLike):
        raise InputError(f"A guide names its {kind}s: pass a path, or a dict such as {_EXAMPLE}.")
    named = guide if isinstance(guide, Mapping) else _read(user_path(guide), kind, option)
    where = "The guide" if isinstance(guide, Mapping) else str(guide)
    if not isinstance(named, Mapping) or not named:
        raise InputError(f"{where} names no {kind}: {_FORM.format(kind)}.")
    seeds = {}
    for name, given in named.items():
        listed = _SEPARATOR.split(given) if isinstance(given, str) else given
        stripped = [str(seed).strip() for seed in listed] if isinstance(listed, Sequence) else []
        if not any(stripped) or not str(name).strip():
            raise InputError(f"{where} gives no words for the {kind} {name!r}: {_FORM.format(kind)}.")
        seeds[str(name).strip()] = [seed for seed in stripped if seed]
    return seeds


def example_ids(guide: Guide | None) -> list[str]:
    """List all of a guide's seeds, if there is a guide. Any of them may be the id of an article."""
    return [seed for seeds in read_guide(guide).values() for seed in seeds] if guide else []


def guide_seeds(guide: dict[str, list[str]], articles: pl.DataFrame) -> pl.DataFrame:
    """List the `name`, `title` and `text` of each seed. One that is an article's id stands for that article."""
    seeds = pl.DataFrame([(name, seed) for name in guide for seed in guide[name]], ["name", "id"], orient="row")
    seeds = seeds.join(articles.select("id", "title", "text"), on="id", how="left", maintain_order="left_right")
    return seeds.select("name", pl.col("title").fill_null(""), pl.col("text").fill_null(pl.col("id")))


def _read(path: Path, kind: str, option: str) -> object:
    try:
        text, _ = decode(path.read_bytes(), str(path), has_option=False)
        parse = {".json": json.loads, ".toml": tomllib.loads}.get(path.suffix.lower())
        return parse(text) if parse else _parse_lines(text, path, kind)
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}): check the path given to {option}.") from error
    except (json.JSONDecodeError, tomllib.TOMLDecodeError) as error:
        way_out = f"mend it, or use a .txt file and {_FORM.format(kind)}"
        raise InputError(f"{path} cannot be read ({error}): {way_out}.") from error


def _parse_lines(text: str, path: Path, kind: str) -> dict[str, list[str]]:
    named: dict[str, list[str]] = {}
    for number, line in enumerate(text.splitlines(), 1):
        if line.strip() and not line.lstrip().startswith("#"):
            name, *seeds = re.split("[:：\t]", line.strip(), maxsplit=1)
            if not seeds:
                raise InputError(f"{path}, line {number}, has no colon: {_FORM.format(kind)}.")
            named.setdefault(name.strip(), []).extend(_SEPARATOR.split(seeds[0]))
    return named
