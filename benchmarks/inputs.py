"""Large inputs made from a real corpus: no exact copies, and a vocabulary that grows with the size."""

import numpy as np
import polars as pl

from khabar.corpus.read import read_corpus
from khabar.text.identify import language_odds, language_shares, likeliest_languages
from khabar.text.sentences import sentence_spans

DAY_ROWS = 1000


def recombined(corpus: str, label_column: str, rows: int, seed: int = 0) -> pl.DataFrame:
    """Each article joins paragraphs or sentences from real ones of one label and language, and has a made-up name.

    Half come from one article, so that reports of an event recur. A corpus of headlines is drawn from as it is.
    """
    read = read_corpus(corpus)
    dice = np.random.default_rng(seed)
    labelled = read.articles.with_columns(label=read.original[label_column].cast(pl.String))
    real = labelled.filter(pl.col("reason").is_null())
    if real["text"].str.len_chars().median() < 300:
        made = real.sample(rows, with_replacement=rows > len(real), seed=seed)
    else:
        parts = real.select(
            label=pl.col("label") + pl.Series(languages_of(real)),
            part=pl.Series([_paragraphs(text) for text in real["text"]]),
        )
        pools = {label: group["part"].explode().drop_nulls().to_list() for (label,), group in parts.group_by("label")}
        bases = dice.integers(len(real), size=rows)
        labels = parts["label"].to_list()
        parts_by_article = parts["part"].to_list()
        letters = np.array([letter for letter in set(" ".join(real["title"][:50])) if letter.isalpha()] or ["a"])
        letters.sort()

        def article(base: int) -> str:
            pool = pools[labels[base]]
            kept = [part for part in parts_by_article[base] if dice.random() < 0.5] or parts_by_article[base][:1]
            borrowed = [pool[index] for index in dice.integers(len(pool), size=len(kept))]
            return "\n\n".join([*kept, *borrowed]) + " " + "".join(dice.choice(letters, 7))

        made = real[bases].with_columns(text=pl.Series([article(base) for base in bases]))
    return made.select("title", "text", "label")


def languages_of(articles: pl.DataFrame) -> np.ndarray:
    odds = language_odds(articles["title"] + " " + articles["text"])
    return likeliest_languages(odds, language_shares(odds))


def thinned(articles: pl.DataFrame, label: str, share: float) -> pl.DataFrame:
    """Keep only so many articles of one label as make up that share."""
    is_rare = articles["label"] == label
    kept = share / (1 - share) * (~is_rare).sum() / is_rare.sum()
    return articles.filter(~is_rare | pl.Series(np.random.default_rng(0).random(len(articles)) < kept))


def as_news(articles: pl.DataFrame) -> pl.DataFrame:
    """Shuffle the articles, and give them outlets, and dates at a steady rate."""
    row = pl.int_range(pl.len())
    moment = pl.datetime(2023, 1, 1) + pl.duration(seconds=row * (86_400 // DAY_ROWS))
    return articles.sample(fraction=1, shuffle=True, seed=0).with_columns(
        id=row, date=moment, source=pl.format("Outlet {}", row % 9)
    )


def _paragraphs(text: str) -> list[str]:
    parts = [part for part in text.split("\n\n") if part.strip()]
    return parts if len(parts) > 2 else [text[start:end].strip() for start, end in sentence_spans(text)] or [text]
