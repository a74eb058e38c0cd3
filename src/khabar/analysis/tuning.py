"""The constants of the analysis that were chosen by reading real news."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    """The tuned constants for finding sentences, phrases and figures.

    Attributes:
        header_letters: A caption, a share bar or a dateline is no longer than this.
        dateline_sentences: Headings and bylines may come before a dateline, so it is looked for in this many sentences.
        dateline_sentences_on_new_line: A long caption may come before a dateline that opens a line.
        boilerplate_share: A sentence with more boilerplate than this, in characters, has no news left to quote.
        bound_share: A word that is this often inside one phrase, as "Angeles" is, does not stand alone.
        phrase_share: A phrase is in this share of its rarest word's articles. In fewer, the words only happen to meet.
        rough_share: "About 900" or "more than 900" stands for any number within this share of it.
        lead_words: A report gives its own event's figures within so many words. Later ones are mostly background.
        leap: A lead's figure that is this many times any title's is of something larger, unless it is said to rise.
        leap_below: The same for a figure below the first sentence, against all the titles and first sentences.
        vague_span: "Dozens" is true but out of date once a toll is this many times its least, which makes a hundred.
        dispute_ratio: Two counts of one word that are further apart than this are of two things, unless they are tolls.
        dispute_hours: Two figures further apart than this are an update, and not a disagreement.
    """

    header_letters: int = 300
    dateline_sentences: int = 4
    dateline_sentences_on_new_line: int = 12
    boilerplate_share: float = 0.7
    bound_share: float = 0.7
    phrase_share: float = 0.1
    rough_share: float = 0.12
    lead_words: int = 80
    leap: float = 10
    leap_below: float = 3
    vague_span: float = 5
    dispute_ratio: float = 2
    dispute_hours: float = 1


TUNING = Tuning()
