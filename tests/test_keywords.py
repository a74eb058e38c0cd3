"""Shared keyword options show by name, and others are refused."""

import inspect
from typing import Annotated, TypedDict, Unpack

import pytest

from khabar.errors import InputError
from khabar.keywords import spell_out_keywords


class Pace(TypedDict, total=False):
    """How fast to go.

    Attributes:
        delay: The pause between two requests,
            in seconds.
        site: Whom to ask.
    """

    delay: Annotated[float, 1.5]
    site: str | None


class Crawler:
    @spell_out_keywords
    def fetch(self, url: str, **pace: Unpack[Pace]) -> dict:
        """Fetch a page.

        Args:
            url: Its address.

        Returns:
            The keywords.
        """
        return {"url": url, **pace}


def test_the_signature_has_each_name_type_and_default():
    shown = str(inspect.signature(Crawler().fetch))
    assert shown == "(url: str, *, delay: float = 1.5, site: str | None = None) -> dict"


def test_the_docstring_has_each_meaning_after_the_functions_own_arguments():
    lines = ["url: Its address.", "delay: The pause between two requests,", "    in seconds.", "site: Whom to ask."]
    assert "\n    ".join(["Args:", *lines]) + "\n\nReturns:" in inspect.getdoc(Crawler.fetch)


def test_the_function_receives_only_what_was_given():
    assert Crawler().fetch(url="a", site="b") == {"url": "a", "site": "b"}


def test_an_unknown_keyword_is_refused():
    with pytest.raises(InputError, match="There is no option 'needs_dates'"):
        Crawler().fetch("a", needs_dates=False)
