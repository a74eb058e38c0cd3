"""What must be known of the articles before they are split: their furniture, and a language each."""

import polars as pl

from khabar.text.analysis import Analyser
from khabar.text.furniture import MIN_ARTICLES, Furniture
from khabar.text.identify import language_odds, likeliest_languages
from khabar.text.languages import word_list

FITTED_ARTICLES = 10_000
OPENING_WORDS, FEWEST_WORDS = 200, 20
JOINER_SHARE = 0.18  # a fifth to a third of Urdu or English words are joiners; their neighbours borrow few


def prepare(articles: pl.DataFrame, prose: pl.Series, analyser: Analyser | None) -> tuple[Analyser, list[str]]:
    """`prose` is each article's body, or else its title. At least one has a letter."""
    if analyser is None:
        # Too few articles can show no furniture, and then loading the language model would be most of the work.
        if len(articles) < MIN_ARTICLES and (language := _plain_language(prose)):
            return Analyser(Furniture({}), {language: 1.0}), [language] * len(articles)
        distinct = articles.filter(prose.str.contains(r"\p{L}")).unique(["title", "text"], maintain_order=True)
        analyser = Analyser.fit(distinct.gather_every(-(-len(distinct) // FITTED_ARTICLES))).analyser
    if "language" in articles.columns:
        return analyser, articles["language"].fill_null(analyser.languages[0]).to_list()
    return analyser, likeliest_languages(language_odds(prose), analyser.language_shares).tolist()


def _plain_language(texts: pl.Series) -> str | None:
    """Urdu or English, if every text is in it beyond doubt."""
    openings = [text.split(maxsplit=OPENING_WORDS)[:OPENING_WORDS] for text in texts]
    for language in ("ur", "en"):
        joiners = set(word_list(language, "joiners"))
        if all(sum(word in joiners for word in own) >= JOINER_SHARE * max(len(own), FEWEST_WORDS) for own in openings):
            return language
    return None
