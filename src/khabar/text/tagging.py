"""Parts of speech, as Universal Dependencies' tags: by rules that ship, or by a CRF that the user has trained."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import regex

from khabar.errors import InputError
from khabar.text.crf import Crf, Features, ModelFile
from khabar.text.tagging_rules import rule_tagger, spelling

_TOKEN = r"\d+(?:[.,:/٫٬]\d+)+|\w[\w\p{Cf}]*(?:['’]\w+)*|[^\s\p{Cf}]"
_SHAPES = [
    (regex.compile(kind), shape) for kind, shape in ((r"\p{Lu}+", "A"), (r"[\p{Ll}\p{Lo}\p{M}]+", "a"), (r"\d", "0"))
]


class Tagger(Protocol):
    def tag(self, words: list[str]) -> list[str]:
        """A tag for each word of one sentence. Punctuation marks are words of their own."""


@dataclass(frozen=True)
class CrfTagger:
    crf: Crf

    def tag(self, words: list[str]) -> list[str]:
        return [tag for tag, _ in self.crf.label(word_features(words))]


def tag(
    text: str | list[str], language: str = "ur", tagger: Tagger | str | Path | None = None
) -> list[tuple[str, str]]:
    """Each word of a text, or of a list of words, with its tag. `tagger` may be a `khabar train tagger` folder."""
    words = regex.findall(_TOKEN, text) if isinstance(text, str) else text
    if not isinstance(words, list | tuple) or not all(isinstance(word, str) for word in words):
        raise InputError("Only text can be tagged: give one string, or a list of words.")
    chosen = load_tagger(tagger) if isinstance(tagger, str | Path) else tagger
    return list(zip(words, (rule_tagger(language) if chosen is None else chosen).tag(list(words)), strict=True))


def load_tagger(path: str | Path) -> Tagger:
    return CrfTagger(ModelFile.find(path, "tagger").read()[0])


def word_features(words: list[str]) -> Features:
    spelt = ["^", "^", *map(spelling, words), "$", "$"]
    features = []
    for place, written in enumerate(words):
        second_last, last, word, following, second_next = spelt[place : place + 5]
        for kind, shape in _SHAPES:
            written = kind.sub(shape, written)
        features.append(
            [
                *("bias", f"w:{word}", f"shape:{written[:6]!a}", f"length:{min(len(word), 8)}"),
                *(f"start:{word[:size]}" for size in (1, 2, 3) if size < len(word)),
                *(f"end:{word[-size:]}" for size in (1, 2, 3, 4) if size < len(word)),
                *(f"-2:{second_last}", f"-1:{last}", f"+1:{following}", f"+2:{second_next}"),
                *(f"-1w:{last} {word}", f"w+1:{word} {following}", f"-1end:{last[-2:]}", f"+1end:{following[-2:]}"),
            ]
        )
    return features
