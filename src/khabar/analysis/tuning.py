"""The constants of the analysis that were chosen by reading real news."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    """The tuned constants for finding sentences and phrases.

    Attributes:
        header_letters: A caption, a share bar or a dateline is no longer than this.
        dateline_sentences: Headings and bylines may come before a dateline, so it is looked for in this many sentences.
        dateline_sentences_on_new_line: A long caption may come before a dateline that opens a line.
        boilerplate_share: A sentence with more boilerplate than this, in characters, has no news left to quote.
        bound_share: A word that is this often inside one phrase, as "Angeles" is, does not stand alone.
        phrase_share: A phrase is in this share of its rarest word's articles. In fewer, the words only happen to meet.
    """

    header_letters: int = 300
    dateline_sentences: int = 4
    dateline_sentences_on_new_line: int = 12
    boilerplate_share: float = 0.7
    bound_share: float = 0.7
    phrase_share: float = 0.1


TUNING = Tuning()
