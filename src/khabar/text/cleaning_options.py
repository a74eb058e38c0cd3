"""What can be done to a text, and what each paper does. It imports nothing heavy, so that `--help` stays fast."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from khabar.errors import InputError

# In the order that they are removed.
NOISE = ("html", "variants", "links", "emoji", "diacritics", "numbers", "symbols", "punctuation", "stop-words")
ROOTS = ("words", "stems", "lemmas")


def check_names(given: Collection[object], known: Collection[object], option: str) -> None:
    """Refuse a name given to an option that is not among the known ones, and list those."""
    if unknown := sorted(repr(name) for name in given if name not in known):
        raise InputError(f"{option} cannot be {unknown[0]}: choose from {', '.join(map(str, known))}.")


@dataclass(frozen=True)
class TextOptions:
    """The steps that `clean_text` takes. The default leaves prose that a person or an encoder can read.

    Attributes:
        remove: What to take out: any of `html`, `variants` (invisible marks and variant forms of letters), `links`,
            `emoji`, `diacritics`, `numbers`, `symbols`, `punctuation` and `stop-words`. They go in that order.
        lower: Whether to put the text in lower case.
        roots: `words` keeps each word whole, `stems` cuts it to its stem, and `lemmas` gives its dictionary form.
        language: The code of every text's language, such as `ur` or `en`. Without it, each text's is identified.
    """

    remove: frozenset[str] = frozenset({"html", "variants", "links", "emoji"})
    lower: bool = False
    roots: str = "words"
    language: str | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "remove", frozenset(self.remove))
        check_names(self.remove, NOISE, "--remove")
        check_names([self.roots], ROOTS, "--roots")
        if self.language and not re.fullmatch(r"[a-z]{2,3}(-[A-Z][a-z]{3})?", self.language):
            raise InputError(f"{self.language!r} is not a language code: give --language one such as ur or en.")


_TOKENS = TextOptions().remove | {"symbols", "punctuation", "stop-words"}
PAPER_CLEANING = {
    1: TextOptions(_TOKENS | {"diacritics"}),
    2: TextOptions(_TOKENS, lower=True, roots="stems"),
    3: TextOptions(_TOKENS | {"numbers"}, lower=True, roots="lemmas"),
    4: TextOptions(_TOKENS | {"diacritics"}, roots="stems"),
}
