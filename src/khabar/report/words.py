"""The page's own words, from a file for each language."""

import tomllib
from dataclasses import dataclass
from datetime import date, datetime
from functools import cache
from importlib.resources import files
from typing import Any

from khabar.editions.display_language import direction
from khabar.errors import InputError

_FOLDER = files("khabar.report") / "locales"
LANGUAGES = sorted(path.name.removesuffix(".toml") for path in _FOLDER.iterdir())


@dataclass(frozen=True)
class PageWords:
    language: str
    phrases: dict[str, Any]

    @property
    def direction(self) -> str:
        return direction(self.language)

    def __call__(self, name: str, **values: object) -> str:
        """Fill in a phrase. One with two forms takes the first where `n` is 1, and otherwise the second."""
        phrase = self.phrases[name]
        form = phrase if isinstance(phrase, str) else phrase[0 if values["n"] == 1 else 1]
        return form.format_map({key: f"{value:,}" if type(value) is int else value for key, value in values.items()})

    def day(self, day: date) -> str:
        return f"{day.day} {self.phrases['months'][day.month - 1]} {day.year}"

    def days(self, first: date, last: date) -> str:
        """Write a span of days, with the month and the year only once where both ends share them."""
        start = self.day(first).split(" ")
        end = self.day(last).split(" ")
        while start and start[-1] == end[len(start) - 1]:
            start.pop()
        return self("span", first=" ".join(start), last=self.day(last)) if start else self.day(last)

    def time(self, moment: datetime) -> str:
        """Write the time, or nothing at midnight, which is how a date without a time is kept."""
        return f"{moment:%H:%M}" if moment.hour or moment.minute else ""


@cache
def page_words(language: str) -> PageWords:
    if language not in LANGUAGES:
        raise InputError(f"A report's own words do not come in {language!r}: give --language {' or '.join(LANGUAGES)}.")
    return PageWords(language, tomllib.loads((_FOLDER / f"{language}.toml").read_text("utf-8")))


def words_for(language: str | None, articles_languages: list[str]) -> PageWords:
    """Choose the language asked for, or else the articles' commonest if the page has it, or else English."""
    return page_words(language or (articles_languages[0] if articles_languages[0] in LANGUAGES else "en"))
