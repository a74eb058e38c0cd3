"""Parts of speech, as Universal Dependencies' tags: by rules that ship, or by a CRF that the user has trained."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import regex

from khabar.errors import InputError
from khabar.text.crf import Crf, Features, ModelFile
from khabar.text.tagging_rules import rule_tagger, spelling

_TOKEN = r"\d+(?:[.,:/٫٬]\d+)+|\w[\w\p{Cf}]*(?:['’]\w+)*|[^\s\p{Cf}]"
_SHAPES = {regex.compile(r"\p{Lu}+"): "A", regex.compile(r"[\p{Ll}\p{Lo}\p{M}]+"): "a", regex.compile(r"\d"): "0"}


class Tagger(Protocol):
    """Anything that gives words their parts of speech."""

    def tag(self, words: list[str]) -> list[str]:
        """Tag the words of one sentence.

        Args:
            words: The words in order. Punctuation marks are words of their own.

        Returns:
            A tag for each word.
        """


@dataclass(frozen=True)
class CrfTagger:
    crf: Crf

    def tag(self, words: list[str]) -> list[str]:
        return [tag for tag, _ in self.crf.label(word_features(words))]


def tag(
    text: str | list[str], language: str = "ur", tagger: Tagger | str | Path | None = None
) -> list[tuple[str, str]]:
    """Give each word of a text its part of speech, as a tag of Universal Dependencies such as `NOUN` or `VERB`.

    Args:
        text: One string, or a list of its words.
        language: The code of the language whose rules are used. khabar has rules for `ur` and `en`. In any other
            language it tags numbers, punctuation and symbols, and gives every other word `X`.
        tagger: A tagger to use in place of the rules: the folder that `khabar train tagger` wrote, the result of
            `load_tagger`, or any object with a method `tag(words)`. A folder is read again at every call.

    Returns:
        Each word with its tag, in order. Punctuation marks count as words.
    """
    words = regex.findall(_TOKEN, text) if isinstance(text, str) else text
    if not isinstance(words, list | tuple) or not all(isinstance(word, str) for word in words):
        raise InputError("Only text can be tagged: give one string, or a list of words.")
    if tagger is None:
        tagger = rule_tagger(language)
    elif isinstance(tagger, str | Path):
        tagger = load_tagger(tagger)
    return list(zip(words, tagger.tag(list(words)), strict=True))


def load_tagger(path: str | Path) -> Tagger:
    """Load a trained tagger once, to use it on many texts.

    Args:
        path: The folder that `khabar train tagger` wrote, or the `tagger.zip` in it.

    Returns:
        A tagger to pass to `khabar.tag`.

    Raises:
        ModelError: If the file is missing, is damaged, or comes from a later khabar.
    """
    return CrfTagger(ModelFile.find(path, "tagger").read()[0])


def word_features(words: list[str]) -> Features:
    """List what the CRF sees of each word. Saved taggers depend on these strings."""
    padded = ["^", "^", *map(spelling, words), "$", "$"]
    features = []
    for position, shape in enumerate(words):
        second_last, last, word, following, second_next = padded[position : position + 5]
        for characters, symbol in _SHAPES.items():
            shape = characters.sub(symbol, shape)
        whole = ["bias", f"w:{word}", f"shape:{shape[:6]!a}", f"length:{min(len(word), 8)}"]
        starts = [f"start:{word[:size]}" for size in (1, 2, 3) if size < len(word)]
        ends = [f"end:{word[-size:]}" for size in (1, 2, 3, 4) if size < len(word)]
        neighbours = [f"-2:{second_last}", f"-1:{last}", f"+1:{following}", f"+2:{second_next}"]
        context = [f"-1w:{last} {word}", f"w+1:{word} {following}", f"-1end:{last[-2:]}", f"+1end:{following[-2:]}"]
        features.append(whole + starts + ends + neighbours + context)
    return features
