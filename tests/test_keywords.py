"""Shared keyword options show by name, and others are refused."""

import inspect
from typing import Annotated, TypedDict, Unpack, get_args

import pytest

import khabar
from khabar.corpus.options import ReadOptions
from khabar.errors import InputError
from khabar.keywords import Keyword, ReadKeywords, StoryKeywords, TopicKeywords, spell_out_keywords
from khabar.story_model.options import StoryOptions
from khabar.topic_model.options import PRESETS, TopicOptions


class Pace(TypedDict, total=False):
    delay: Annotated[float, Keyword("SECONDS", "The pause between two requests.", 1.5)]
    site: Annotated[str | None, Keyword("URL", "Whom to ask.")]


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
    lines = ["url: Its address.", "delay: The pause between two requests.", "site: Whom to ask."]
    assert "\n    ".join(["Args:", *lines]) + "\n\nReturns:" in inspect.getdoc(Crawler.fetch)


def test_the_function_receives_only_what_was_given():
    assert Crawler().fetch(url="a", site="b") == {"url": "a", "site": "b"}


def test_an_unknown_keyword_is_refused():
    with pytest.raises(InputError, match="There is no option 'needs_dates'"):
        Crawler().fetch("a", needs_dates=False)


@pytest.mark.parametrize("function", ["digest", "topics", "stories"])
def test_the_main_jobs_refuse_an_internal_option_before_they_read(function):
    with pytest.raises(InputError, match="There is no option 'needs_dates'"):
        getattr(khabar, function)("missing.csv", needs_dates=False)


@pytest.mark.parametrize(
    ("group", "options"), [(ReadKeywords, ReadOptions), (TopicKeywords, TopicOptions), (StoryKeywords, StoryOptions)]
)
def test_the_default_that_is_shown_is_the_one_that_applies(group, options):
    for name, annotation in group.__annotations__.items():
        assert get_args(annotation)[1].default == getattr(options(), name), name


def test_the_meaning_of_method_lists_every_preset():
    assert f": {', '.join(PRESETS)}." in get_args(TopicKeywords.__annotations__["method"])[1].meaning
