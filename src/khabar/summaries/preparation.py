"""What must be known of the articles before they are split: their boilerplate, and a language each."""

import polars as pl

from khabar.analysis.documents import Analyser, Documents
from khabar.corpus.sample import SAMPLE_SIZE, draw_sample, text_keys
from khabar.text.identify import language_odds, likeliest_languages
from khabar.text.stopwords import stop_words

OPENING_WORDS, FEWEST_WORDS = 200, 20
STOP_SHARE = 0.35  # about half of Urdu or English words are stop words; even Persian stays under a third of Urdu's


def prepare(articles: pl.DataFrame, prose: pl.Series, analyser: Analyser | None) -> tuple[Analyser, list[str]]:
    """`prose` is each article's body, or else its title. At least one has a letter."""
    if analyser is None:
        has_words = prose.str.contains(r"\p{L}")
        worded = articles.filter(has_words)
        if len(worded) <= SAMPLE_SIZE and (language := _plain_language(prose.filter(has_words))):
            distinct = worded.unique(["title", "text"], maintain_order=True)
            return Documents.fit(distinct, language=language).analyser, [language] * len(articles)
        analyser = Documents.fit(draw_sample(worded.with_columns(text_keys(worded)))).analyser
    if "language" in articles.columns:
        return analyser, articles["language"].fill_null(analyser.languages[0]).to_list()
    return analyser, likeliest_languages(language_odds(prose), analyser.language_shares).tolist()


def _plain_language(texts: pl.Series) -> str | None:
    """Urdu or English, if every text is in it beyond doubt. The language model takes a second to load."""
    for language in ("ur", "en"):
        listed = stop_words(language)
        openings = (text.lower().split(maxsplit=OPENING_WORDS)[:OPENING_WORDS] for text in texts)
        if all(sum(word in listed for word in own) >= STOP_SHARE * max(len(own), FEWEST_WORDS) for own in openings):
            return language
    return None
