"""The tuned constants of building a large digest, and of adding articles to any."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    """Each value has its reason beside it. The groups are windows, identity, stories, growth and refit."""

    window_rows: int = 20_000  # articles that are worked on at once, which takes about a gigabyte
    looked_back_days: int = 7  # an event is reported for so long, and a running affair seldom rests for longer

    candidates: int = 10  # versions tried under one label; trying all is quadratic where thousands share a label
    same_words: float = 0.5  # a revision keeps at least this share of an article's words, and other news does not
    stock_sample: int = 300  # articles that are enough to show which pairs of words are stock phrases
    stock_articles: int = 6  # a pair of words in so many of them is boilerplate or grammar, and tells no news
    link_words: int = 5  # the most that a feed puts after a text that it cuts, such as "Read the full story"

    nearby_rows: int = 3000  # old articles that new ones are compared with, so that an add stays quick
    busy_days: int = 2  # old articles within so many days may be of the same event, so more of them are compared,
    busy_ratio: int = 20  # but at most so many for each new article
    undated_days: int = 14  # an undated article ranks as if it were this far off: after recent news, before old

    misfit_confidence: float = 0.35  # an article fits no topic below this share of the usual confidence
    topic_articles: int = 5  # fewer misfits are a story, and not yet a topic
    topic_share: float = 0.002  # a large digest needs more of them, as it has more strays
    contrast_articles: int = 1000  # old articles among which a new topic must stand out
    language_letters: int = 300  # fewer in a new language may be a headline that was taken for another

    refit_articles: int = 20  # fewer later articles never call for a refit
    refit_growth: float = 0.5  # the share of later articles at which a digest has doubled
    refit_misfits: float = 0.2  # the share of later misfits at which the topics miss much of the news
    same_topic: float = 0.5  # above a half of each other's articles, no two topics can claim the same old id
    same_name: float = 0.67  # a topic with less of the articles that it was named from has outgrown its name


TUNING = Tuning()
