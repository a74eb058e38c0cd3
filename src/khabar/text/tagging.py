"""Parts of speech, as Universal Dependencies' tags: by rules that ship, or by a CRF that the user has trained."""

import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Protocol

import regex

from khabar.errors import InputError
from khabar.text.crf import Crf, Features, ModelFile
from khabar.text.languages import word_list
from khabar.text.languages.stems import stemmer
from khabar.text.normalise import fold_letter

_TOKEN = r"\d+(?:[.,:/٫٬]\d+)+|\w[\w\p{Cf}]*(?:['’]\w+)*|[^\s\p{Cf}]"
_SHAPES = {regex.compile(r"\p{Lu}+"): "A", regex.compile(r"[\p{Ll}\p{Lo}\p{M}]+"): "a", regex.compile(r"\d"): "0"}
_IN_ANY_LANGUAGE = {r"[-+]?\p{N}[\p{N}\p{P}]*": "NUM", r"\p{P}+": "PUNCT", r"[\p{P}\p{S}]+": "SYM", "": "X"}
_STEM_LISTS = {"verbs": "VERB", "adjectives": "ADJ", "nouns": "NOUN"}
_MEDIAL_BARI_YE = regex.compile(r"ے(?=\p{L})")
_EDGE = "EDGE"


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


def spelling(word: str) -> str:
    """Fold a word. Inside one, ے looks and sounds like ی, and typists use either."""
    return _MEDIAL_BARI_YE.sub("ی", "".join(map(fold_letter, unicodedata.normalize("NFC", word))))


class _Condition:
    """Tags and words with commas between them. `!` first means none of them, and `*` anything."""

    def __init__(self, text: str) -> None:
        self.choices = frozenset(text.lstrip("!*").split(",")) - {""}
        self.wanted = text[0] not in "!*"

    def holds(self, word: str, tag: str) -> bool:
        return (word in self.choices or tag in self.choices) == self.wanted


class RuleTagger:
    """Tags by a language's lists: `tag_words`, then the stems of its words, `tag_shapes` and `tag_contexts`."""

    def __init__(self, language: str) -> None:
        self._listed: dict[str, str] = {}
        heading = "X"
        for entry in word_list(language, "tag_words"):
            if entry.startswith("["):
                heading = entry.strip("[]")
            else:
                self._listed[spelling(entry)] = heading
        roots = {root: tag for name, tag in _STEM_LISTS.items() for root in word_list(language, name)}
        self._stem = (stemmer(language) if roots else None) or str
        self._stems = {self._stem(root): tag for root, tag in roots.items()}
        shapes = [*_IN_ANY_LANGUAGE.items(), *(rule.rsplit(">", 1) for rule in word_list(language, "tag_shapes"))]
        self._shapes = [(regex.compile(shape), tag) for shape, tag in shapes]
        rules = (rule.split(">") for rule in word_list(language, "tag_contexts"))
        self._corrections = [(list(map(_Condition, context.split("/"))), tag) for context, tag in rules]
        self._alone = lru_cache(1 << 16)(self._tag_alone)

    def tag(self, words: list[str]) -> list[str]:
        tagged = [("", _EDGE), *map(self._alone, words), ("", _EDGE)]
        for at in range(1, len(tagged) - 1):
            word, tag = tagged[at]
            for (before, this, after), corrected in self._corrections:
                if this.holds(word, tag) and before.holds(*tagged[at - 1]) and after.holds(*tagged[at + 1]):
                    tagged[at] = word, corrected
                    break
        return [tag for _, tag in tagged[1:-1]]

    def _tag_alone(self, written: str) -> tuple[str, str]:
        word = spelling(written)
        # Shapes keep their capitals, which mark a name.
        shown = written[:1] + word[1:] if written[:1].isupper() else word
        tag = self._listed.get(word) or self._stems.get(self._stem(word))
        return word, tag or next((tag for shape, tag in self._shapes if shape.fullmatch(shown)), "X")


rule_tagger = cache(RuleTagger)  # a language's lists are read once
