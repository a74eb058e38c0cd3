"""What to compare: a TOML grid, the user's own or a paper's, checked before any work starts."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from importlib.resources import files
from itertools import product
from os import PathLike
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from khabar.errors import InputError
from khabar.paths import user_path
from khabar.summaries.options import Length
from khabar.text.cleaning_options import PAPER_CLEANING, TextOptions, check_names

PAPERS = (1, 2, 3, 4, 5)
EXTRAS = ("errors", "contingency", "matrices", "map", "ceiling")
LABEL_SCORES = (
    *("ari", "nmi", "homogeneity", "completeness", "v_measure", "fowlkes_mallows"),
    *("accuracy", "f1", "jaccard", "mcc", "kappa", "mse"),
)
OWN_SPACE_SCORES = ("silhouette", "davies_bouldin", "calinski_harabasz", "inertia")
SCORES = (*LABEL_SCORES, "shared_silhouette", "coherence", *OWN_SPACE_SCORES)
VALUE = "{}"  # where a sweep's value goes in a spec
_CHOICES = re.compile(r"\{([^{}]*,[^{}]*)\}")
Kind = TypeVar("Kind")


@dataclass(frozen=True)
class Sweep:
    """Each value takes the place of `{}` in the specs. Where they have none, it is the number of topics."""

    name: str
    embedders: list[str]
    values: list[int | float]
    clusterer: str = "kmeans"
    size: int | None = None

    def __post_init__(self) -> None:
        if len(set(self.values)) < 2 or not self.embedders:
            raise InputError(f"The sweep {self.name!r} has nothing to compare: give it embedders and two values.")
        if self.size is not None and self.size < 10:
            raise InputError(f"The sweep {self.name!r} cannot use {self.size} articles: give a size from 10.")
        marked = {VALUE in spec + self.clusterer for spec in self.embedders}
        if False in marked and not all(isinstance(value, int) and value > 1 for value in self.values):
            raise InputError(f"The sweep {self.name!r} varies the count: give whole values from 2, or {{}} in a spec.")


@dataclass(frozen=True)
class Cleaning:
    remove: list[str] = field(default_factory=list)
    lower: bool = False
    roots: str = "words"
    language: str | None = None


@dataclass(frozen=True)
class Grid:
    title: str = "Methods compared"
    embedders: list[str] = field(default_factory=list)
    clusterers: list[str] = field(default_factory=lambda: ["kmeans"])
    remote: list[str] = field(default_factory=list)  # embedders that are listed as skipped until they are named
    summarizers: list[str] = field(default_factory=list)
    cleaning: int | dict | None = None
    raw_text: bool = False  # whether embedders get the share bars and datelines too, as they did in the papers
    topics: int | None = None
    ratio: int | float | None = None
    repeats: int = 5
    seed: int = 0
    size: int | None = None
    subsets: list[int | float] = field(default_factory=list)
    charts: list[str] = field(default_factory=lambda: ["ari", "nmi", "silhouette"])
    extras: list[str] = field(default_factory=lambda: ["errors"])
    sweep: list[dict] = field(default_factory=list)

    def __post_init__(self) -> None:
        check_names(self.charts, SCORES, "A chart")
        check_names(self.extras, EXTRAS, "An extra")
        for name, least in {"topics": 2, "repeats": 1, "seed": 0, "size": 10}.items():
            if (value := getattr(self, name)) is not None and not least <= value < 2**31:
                raise InputError(f"{name} cannot be {value}: give a whole number from {least}.")
        if not all(0 < part < 1 or (isinstance(part, int) and part >= 10) for part in self.subsets):
            raise InputError("A subset is a share below 1 or a count from 10: give subsets such as [0.5, 1000].")
        if self.summarizers and (self.embedders or self.sweep):
            raise InputError("A grid compares summarizers or embedders, not both: split it into two.")
        Length(self.ratio), self.text_options(), self.sweeps()

    def text_options(self) -> TextOptions | None:
        if isinstance(self.cleaning, dict):
            return TextOptions(**vars(_checked(Cleaning, self.cleaning, "cleaning")))
        check_names({self.cleaning} - {None}, PAPER_CLEANING, "cleaning")
        return None if self.cleaning is None else PAPER_CLEANING[self.cleaning]

    def sweeps(self) -> list[Sweep]:
        sweeps = [_checked(Sweep, table, "[[sweep]]") for table in self.sweep]
        if len({sweep.name for sweep in sweeps}) < len(sweeps):
            raise InputError("Two sweeps have the same name: give each its own.")
        return sweeps


def expanded(specs: Iterable[str]) -> list[str]:
    """`a?x={1,2}` stands for `a?x=1` and `a?x=2`."""
    pieces = (
        [part.split(",") if place % 2 else [part] for place, part in enumerate(_CHOICES.split(spec))] for spec in specs
    )
    return list(dict.fromkeys("".join(map(str.strip, parts)) for choices in pieces for parts in product(*choices)))


def read_grid(paper: int | None, grid: str | PathLike[str] | Mapping[str, Any] | None, otherwise: str) -> Grid:
    if paper is not None and grid is not None:
        raise InputError("A paper is a grid already: give --paper or --grid, not both.")
    if isinstance(grid, Mapping):
        return _checked(Grid, grid, "the grid")
    check_names({paper} - {None}, PAPERS, "--paper")
    preset = f"paper{paper}" if paper else otherwise
    source = user_path(grid) if grid else files("khabar.experiments") / "grids" / f"{preset}.toml"
    try:
        return _checked(Grid, tomllib.loads(source.read_text("utf-8-sig")), str(source))
    except (OSError, UnicodeError, tomllib.TOMLDecodeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{source} cannot be read as a grid ({cause}): give --grid a UTF-8 TOML file.") from error


def _checked(kind: type[Kind], table: Mapping[str, Any], where: str) -> Kind:
    hints = get_type_hints(kind)
    check_names(table, hints, f"A key of {where}")
    for key, value in table.items():
        if not _is_a(value, hints[key]):
            wanted = getattr(hints[key], "__qualname__", "") if type(hints[key]) is type else str(hints[key])
            raise InputError(f"{key} in {where} cannot be {value!r}: give {wanted.removesuffix(' | None')}.")
    try:
        return kind(**table)
    except TypeError as error:
        raise InputError(f"{where} lacks a key: give it{str(error).rpartition(':')[2]}.") from error


def _is_a(value: Any, hint: Any) -> bool:
    if isinstance(hint, UnionType):
        return any(_is_a(value, choice) for choice in get_args(hint))
    if get_origin(hint) is list:
        return isinstance(value, list | tuple) and all(_is_a(item, *get_args(hint)) for item in value)
    return isinstance(value, hint) and isinstance(value, bool) == (hint is bool)
