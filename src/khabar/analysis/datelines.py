"""The datelines, credits and invitations that show for what they are in a single article."""

from functools import cache

import polars as pl
import regex

from khabar.text.languages import word_list

HEAD_LETTERS = 300

_CAPITALS = r"\p{Lu}[\p{Lu}.'’ /]{3,30}"
_NAMES = r"(?:[\p{Lu}\d][\p{L}\d'’.]*[ ,/]{0,2}){0,8}"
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


@cache
def marks(name: str, *languages: str) -> str:
    """A pattern for any phrase in those languages' lists of that name. It ignores case."""
    phrases = dict.fromkeys(phrase for language in languages for phrase in word_list(language, name))
    edges = [(r"\b" * phrase[0].isalpha(), phrase, r"\b" * phrase[-1].isalpha()) for phrase in phrases]
    found = [
        left + regex.escape(phrase).replace("_", r"\s").replace("آ", "(?:آ|ا\u0653)") + right
        for left, phrase, right in edges
    ]
    return f"(?i:{'|'.join(found)})" if found else r"[^\s\S]"


def has_marks(texts: pl.Series, name: str, *languages: str) -> pl.Series:
    """Whole phrases are slow to find, so that is done only in the few texts that have their letters."""
    phrases = [phrase.replace("_", " ") for language in languages for phrase in word_list(language, name)]
    found, pattern = (
        texts.str.contains_any(phrases, ascii_case_insensitive=True),
        regex.compile(marks(name, *languages)),
    )
    rows = found.arg_true()
    return found.scatter(rows, [bool(pattern.search(text)) for text in texts.gather(rows)]) if len(rows) else found


def after_header(text: str, start: int, language: str) -> int:
    """Past a caption that opens the text and ends in its credit, and past a share bar."""
    for pattern in _headers(language):
        if found := pattern.match(text, start, start + HEAD_LETTERS):
            start = found.end()
    return start


def after_dateline(text: str, start: int, language: str) -> int:
    end = start + HEAD_LETTERS
    found = _CASED_DATELINE.match(text, start, end) or _listed_dateline(language).match(text, start, end)
    # In a transcript, the capitals before a colon are a speaker.
    is_speaker = found and found.groupdict().get("label") and (start or _NEXT_SPEAKER.search(text, found.end()))
    return found.end() if found and not is_speaker else start


def holds_dateline(sentence: str, language: str) -> bool:
    return "(" in sentence and bool(_inner_dateline(language).search(sentence))


@cache
def _headers(language: str) -> list[regex.Pattern]:
    credit, bar = marks("credits", language, "en"), marks("bars", language, "en")
    dateline, joiner = _inner_dateline(language).pattern, marks("joiners", language)
    patterns = [
        rf"\s*[^()\n۔.]{{0,150}}+(?=\([^()]*?{credit}|{credit})\([^()]*\)(?! ?[\p{{Ll}},])[\s:۔]*",
        r"\s*(?:فائل(?: فوٹو)?[\s:۔]*(?=Print)|فائل فوٹو[\s:۔]*)?(?:Print (?=\p{Arabic}))?",
        rf"[^۔.]*{bar}[\s:۔]*",
        rf"(?=[^(]*+\()[^(]*?(?={dateline} ?+(?!{joiner}))",  # a headline that runs into the dateline
    ]
    return [regex.compile(pattern) for pattern in patterns]


@cache
def _inner_dateline(language: str) -> regex.Pattern:
    desk, place = (marks(name, language).replace(r"\b", "") for name in ("desks", "places"))
    return regex.compile(rf"{place}[\s۔]*(?:\d+ ?\w+ ?)?\([^()]*{desk}[^()]*\)")


@cache
def _listed_dateline(language: str) -> regex.Pattern:
    """Without capitals, "Lahore (News Desk)" is told from "State Bank (SBP)" by its words."""
    desk, place, joiner = (marks(name, language) for name in ("desks", "places", "joiners"))
    desk = desk.replace(r"\b", "")  # typists join these words to the next
    before = rf"(?=[^()\n]{{0,50}}+\()\p{{Arabic}}?(?:(?!{joiner})[\p{{Arabic}}\p{{M}}\p{{Cf}}\d\s۔،/+.:-])*+"
    bracket = rf"\((?=[^()]*{desk})[^()\n]{{2,80}}\)[\s:۔–—-]*+(?!{joiner})"
    return regex.compile(rf"{before}{bracket}|(?=[^:]{{3,30}}+:){place}(?:[ /،]+{place})* ?:\s*(?:{bracket})?")
