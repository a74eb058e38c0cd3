"""The tuned lengths, in characters, by which `collect` tells an article from a teaser or a section page."""

from dataclasses import dataclass


@dataclass(frozen=True)
class CollectTuning:
    least_text: int = 50  # a page with less has only a caption or a notice
    least_prose: int = 120  # outside its cards: a section's own introduction is a sentence at most
    sure_prose: int = 600  # outside its cards: no section or notice says this much
    card: int = 700  # a headline with its teaser is shorter, so a longer block is more than a card
    whole_content: int = 500  # a feed's `content` is meant for the article, so this much is taken for all of it
    whole_summary: int = 1500  # a feed's `summary` is meant for a teaser, so it must be far longer


TUNING = CollectTuning()
