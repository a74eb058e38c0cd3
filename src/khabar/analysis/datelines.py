"""The datelines, photo credits and share bars that word lists and patterns find in a single article."""

import re
from functools import cache
from typing import NamedTuple

import polars as pl
import regex

from khabar.analysis.tuning import TUNING
from khabar.text.languages import word_list

WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")

_PLACE_LETTERS = 50  # the most that come before a dateline's bracket or colon, in a script without capitals
_CAPITALS = r"\p{Lu}[\p{Lu}.'’ /]{3,30}"
_NAMES = r"(?:[\p{Lu}\d][\p{L}\d'’.]*+[ ,/]{0,2}){0,8}"
_CASED_DATELINE = regex.compile(
    rf"""(?:
      {_NAMES} \( [^()\n]{{2,40}} \) [ ]* (?:--?|[–—]|:) \s* (?!\p{{Ll}}|[^\n.]*\s[-–—]\s\p{{Ll}})  # Oslo (NTB) - The
    | {_NAMES} \( (?:CNN|AP|AFP|Reuters) \) [ ]? (?=["“'‘]?\p{{Lu}})
    | {_CAPITALS} (?:,[ ]{_NAMES})? (?:[ ]?(?:—|--)|[ ][-–]) [ ]?+ (?!\p{{Ll}})  # OSLO, Norway - The
    | (?P<label>{_CAPITALS}) (?:,[ ]{_NAMES})? :[ ]+ (?=\p{{Lu}})
    )""",
    regex.VERBOSE,
)
_NEXT_SPEAKER = regex.compile(rf"(?:\n|[.?!] ){_CAPITALS}: ")
_CAPTION = regex.compile(r"\s*[^()\n۔.]{0,150}+(?P<credit>\([^()]*\))(?! ?[\p{Ll},])[\s:۔]*")
_FILE_PHOTO = regex.compile(r"[^۔\p{Latin}]*Print (?=\p{Arabic})|\s*(?:فائل فوٹو[\s:۔]*)?")
_UNCASED_PLACE = regex.compile(rf"(?=[^()\n]{{0,{_PLACE_LETTERS}}}+\()[\p{{Arabic}}\p{{M}}\p{{Cf}}\d\s۔،/+.:-]*")
_WORD_EDGES = re.compile(r"^(?=\w)|(?<=\w)$")
_BRACKETS = re.compile(r"\([^()]*\) ?")
_DESK_BRACKETS = re.compile(r"\([^()\n]{2,80}\)[\s:۔–—-]*")


class _Patterns(NamedTuple):
    """What is made of one language's word lists. These are long, and `re` compiles far more quickly than `regex`."""

    credit: re.Pattern
    share_bar: re.Pattern
    desk: re.Pattern
    last_place: re.Pattern
    places_and_colon: re.Pattern


def have_phrases(texts: pl.Series, name: str, *languages: str) -> pl.Series:
    """Flag the texts that have a phrase from those languages' word lists of that name."""
    phrases = _phrases(name, *languages)
    # Whole phrases are slow to find, so that is done only in the few texts that have their letters.
    flags = texts.str.contains_any(phrases, ascii_case_insensitive=True)
    rows = flags.arg_true()
    pattern = _any_of(phrases)
    return flags.scatter(rows, [bool(re.search(pattern, text)) for text in texts.gather(rows)]) if len(rows) else flags


def is_joiner(word: str | None, language: str) -> bool:
    """Tell whether a word ties its neighbours into a sentence, as "that" and "of" do."""
    return word in _phrases("joiners", language)


def after_header(text: str, start: int, language: str) -> int:
    """Move past a caption that ends in its credit, a share bar, and a headline that runs into the dateline."""
    patterns = _patterns(language)
    caption = _CAPTION.match(text, start, start + TUNING.header_letters)
    if caption and patterns.credit.search(caption["credit"]):
        start = caption.end()
    for pattern in (_FILE_PHOTO, patterns.share_bar):
        if header := pattern.match(text, start, start + TUNING.header_letters):
            start = header.end()
    brackets = _BRACKETS.search(text, start, start + TUNING.header_letters)
    if brackets and not _joiner_follows(brackets, language) and (place := _place_before(brackets, start, language)):
        return place.start()
    return start


def after_dateline(text: str, start: int, language: str) -> int:
    """Move past a dateline, if one begins at `start`."""
    end = start + TUNING.header_letters
    # Few sentences have a dateline, and a glance at their opening is far quicker than a pattern.
    opening = text[start : start + _PLACE_LETTERS + 1]
    may_be_cased = opening[:1].isupper() or opening[:1].isdigit() or opening.startswith("(")
    if may_be_cased and (dateline := _CASED_DATELINE.match(text, start, end)):
        # In a transcript, the capitals before a colon are a speaker.
        is_speaker = dateline["label"] and (start or _NEXT_SPEAKER.search(text, dateline.end()))
        return start if is_speaker else dateline.end()
    # Without capitals, "Lahore (News Desk)" is told from "State Bank (SBP)" by its words.
    place = "(" in opening and _UNCASED_PLACE.match(text, start, end)
    if place and not any(is_joiner(word, language) for word in WORD.findall(place[0])[1:]):
        desk_end = _after_desk(text, place.end(), language)
        if desk_end > place.end():
            return desk_end
    places = ":" in opening and _patterns(language).places_and_colon.match(text, start, end)
    return _after_desk(text, places.end(), language) if places else start


def holds_dateline(sentence: str, language: str) -> bool:
    """Tell whether a place and its desk stand anywhere in the sentence, as they do where two reports run together."""
    return "(" in sentence and any(_place_before(brackets, 0, language) for brackets in _BRACKETS.finditer(sentence))


def _after_desk(text: str, start: int, language: str) -> int:
    brackets = _DESK_BRACKETS.match(text, start)
    if brackets and _patterns(language).desk.search(brackets[0]) and not _joiner_follows(brackets, language):
        return brackets.end()
    return start


def _place_before(brackets: re.Match, start: int, language: str) -> re.Match | None:
    """Find the place that stands just before brackets with a desk in them."""
    patterns = _patterns(language)
    start = max(start, brackets.start() - TUNING.header_letters)
    return patterns.desk.search(brackets[0]) and patterns.last_place.search(brackets.string, start, brackets.start())


def _joiner_follows(brackets: re.Match, language: str) -> bool:
    word = WORD.match(brackets.string, brackets.end())
    return is_joiner(word and word[0], language)


@cache
def _phrases(name: str, *languages: str) -> list[str]:
    return [phrase.replace("_", " ") for language in dict.fromkeys(languages) for phrase in word_list(language, name)]


def _any_of(phrases: list[str]) -> str:
    """Write a pattern for any of the phrases, as whole words and in any case."""
    whole = [_WORD_EDGES.sub(r"\\b", re.escape(phrase)) for phrase in phrases]
    return f"(?i:{'|'.join(whole)})".replace(r"\ ", r"\s").replace("آ", "(?:آ|ا\u0653)") if phrases else "(?!)"


@cache
def _patterns(language: str) -> _Patterns:
    # Typists join desks and places to the next word, so these need not be whole words.
    desk = _any_of(_phrases("desks", language)).replace(r"\b", "")
    place = _any_of(_phrases("places", language)).replace(r"\b", "")
    return _Patterns(
        credit=re.compile(_any_of(_phrases("credits", language, "en"))),
        share_bar=re.compile(rf"[^۔.]*{_any_of(_phrases('bars', language, 'en'))}[\s:۔]*"),
        desk=re.compile(desk),
        last_place=re.compile(rf"{place}[\s۔]*(?:\d+ ?\w+ ?)?\Z"),
        places_and_colon=re.compile(rf"(?=[^:]{{3,30}}+:)(?:{place}(?:[ /،]+(?=\w)|(?= ?:)))+ ?:\s*"),
    )
