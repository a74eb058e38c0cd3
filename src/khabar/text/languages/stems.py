"""Stems and lemmas: Snowball, simplemma, and rules of our own for Urdu, which neither of them knows."""

from collections.abc import Callable
from functools import cache, partial

import regex

from khabar.text.languages import word_list

Reducer = Callable[[str], str]

_ASPECTS = ("نا", "نی", "نے", "تا", "تی", "تے", "تیں")
_AFTER_CONSONANT = ("", "ا", "ی", "ے", "یں", "و", "وں", "یے", "ئے", "یگا", "یگی", "ینگے")
_AFTER_VOWEL = ("", "یا", "ئی", "ئے", "ے", "ئیں", "ؤ", "ؤں", "ئیے", "ئیگا", "ئیگی", "ئینگے")
_ROOT_BEFORE_ENDING = {"دے": "دی", "لے": "لی", "کہہ": "کہ"}
_SIMPLEMMA_CODES = {"no": "nb", "hr": "hbs", "sr": "hbs", "bs": "hbs"}


@cache
def stem_urdu(word: str) -> str:
    """Spell a word as a dictionary would, without its inflection. It must be in Urdu letters, with no diacritics."""
    if listed := _urdu_forms().get(word):
        return listed
    return next((match.expand(stem) for affix, stem in _urdu_affixes() if (match := affix.fullmatch(word))), word)


def stemmer(language: str) -> Reducer | None:
    """Make the language's stemmer, if it has one. Each thread needs its own, since Snowball keeps state."""
    if language == "ur":
        return stem_urdu
    from Stemmer import Stemmer

    try:
        # Snowball stems a word faster than its cache takes one in.
        return Stemmer({"nb": "no", "nn": "no"}.get(language, language), maxCacheSize=0).stemWord
    except KeyError:
        return None


def lemmatiser(language: str) -> Reducer | None:
    """Make the language's lemmatiser, if it has one."""
    if language == "ur":
        return stem_urdu
    from simplemma import lemmatize
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    code = _SIMPLEMMA_CODES.get(language, language)
    return partial(lemmatize, lang=code) if code in SUPPORTED_LANGUAGES else None


@cache
def _urdu_affixes() -> list[tuple[regex.Pattern, str]]:
    return [(regex.compile(affix), stem) for affix, stem in (rule.split(">") for rule in word_list("ur", "affixes"))]


@cache
def _urdu_forms() -> dict[str, str]:
    """Map every form of the listed words to its stem. Where two words share a form, the later list wins."""
    forms: dict[str, str] = {}
    for verb in reversed(word_list("ur", "verbs")):
        root = _ROOT_BEFORE_ENDING.get(verb, verb)
        endings = _ASPECTS + (_AFTER_VOWEL if root[-1] in "آاو" else _AFTER_CONSONANT)
        forms |= {root + ending: root + "نا" for ending in endings if ending or root == verb}
    for name, ends in (("nouns", ("ے", "وں", "ات")), ("adjectives", ("ی", "ے", "وں"))):
        forms |= {word[:-1] + ending: word for word in word_list("ur", name) for ending in (word[-1], *ends)}
    for entry in word_list("ur", "irregular"):
        stem, _, others = entry.partition(">")
        forms |= dict.fromkeys((others or stem).split(","), stem)
    return forms
