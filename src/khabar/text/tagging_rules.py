"""A tagger that is only data: listed words, then the shapes of other words, then corrections from their neighbours."""

import unicodedata
from functools import cache, lru_cache

import regex

from khabar.text.languages import word_list
from khabar.text.normalise import fold_letter
from khabar.text.stems import stemmer

_IN_ANY_LANGUAGE = {r"[-+]?\p{N}[\p{N}\p{P}]*": "NUM", r"\p{P}+": "PUNCT", r"[\p{P}\p{S}]+": "SYM", "": "X"}
_STEM_LISTS = {"verbs": "VERB", "adjectives": "ADJ", "nouns": "NOUN"}
_MEDIAL_BARI_YE = regex.compile(r"ے(?=\p{L})")
_EDGE = "EDGE"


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


@cache
def rule_tagger(language: str) -> RuleTagger:
    return RuleTagger(language)
