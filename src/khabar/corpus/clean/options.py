"""What a user can ask of `clean`. It imports nothing heavy, so that `--help` stays fast."""

from collections.abc import Iterable
from dataclasses import dataclass

from khabar.errors import InputError
from khabar.text.cleaning_options import NOISE, PAPER_CLEANING, TextOptions, check_names

ROW_FILTERS = ("malformed", "code-mixed", "other-languages", "duplicates", "near-duplicates")
REQUIRABLE = ("title", "text", "date", "source", "url", "label")
Names = str | Iterable[str]


def listed(names: Names) -> list[str]:
    """List the names in "a,b", ["a", "b"] or ["a,b", "c"]."""
    parts = [names] if isinstance(names, str) else names
    return [name.strip() for part in parts for name in part.split(",") if name.strip()]


@dataclass(frozen=True)
class CleanOptions:
    """The options of `clean`, which describes them. `paper` is the starting point, and None leaves a choice to it."""

    paper: int | None = None
    remove: Names = ()
    keep: Names = ()
    lower: bool | None = None
    roots: str | None = None
    language: str | None = None
    min_words: int | None = None
    require: Names = ()
    label_column: str | None = None
    balance: bool = False
    size: int | None = None
    rater_sample: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        check_names({self.paper} - {None}, PAPER_CLEANING, "--paper")
        for name, known in {"remove": ROW_FILTERS + NOISE, "keep": ROW_FILTERS + NOISE, "require": REQUIRABLE}.items():
            object.__setattr__(self, name, tuple(listed(getattr(self, name))))
            check_names(getattr(self, name), known, f"--{name}")
        if both := set(self.remove) & set(self.keep):
            raise InputError(f"{min(both)} is in both --remove and --keep: give it to one of them.")
        for name, least in {"min_words": 0, "seed": 0, "size": 1, "rater_sample": 1}.items():
            if (value := getattr(self, name)) is not None and value < least:
                raise InputError(f"--{name.replace('_', '-')} cannot be {value}: give {least} or more.")
        self.text()

    def text(self) -> TextOptions:
        """Give the options for the steps that change the text."""
        preset = PAPER_CLEANING[self.paper] if self.paper else TextOptions()
        noise = self._adjusted(preset.remove).intersection(NOISE)
        lower = preset.lower if self.lower is None else self.lower
        return TextOptions(noise, lower, self.roots or preset.roots, self.language)

    def drops(self, step: str) -> bool:
        """Tell whether one of `ROW_FILTERS` is on."""
        preset = [name for name in ROW_FILTERS if name != "other-languages" or self.paper == 1]
        return step in self._adjusted(preset)

    def _adjusted(self, preset: Iterable[str]) -> frozenset[str]:
        return frozenset(preset).union(self.remove).difference(self.keep)
