"""All that goes by category: subsets, statistics and the sample for raters. Frames here have a `label` column."""

import numpy as np
import polars as pl

from khabar.corpus.clean.options import CleanOptions
from khabar.corpus.fields.columns import asked_for, cell_texts
from khabar.corpus.fields.names import words_of
from khabar.errors import InputError
from khabar.progress import log
from khabar.text.cleaning import clean_text
from khabar.text.cleaning_options import TextOptions
from khabar.types import Corpus, Flags

RATERS = 3
_LABEL_NAMES = ("category", "label", "class", "section", "زمرہ", "کیٹیگری", "genre", "topic", "موضوع")


def labels_of(corpus: Corpus, options: CleanOptions) -> pl.Series:
    """Each row's category, or null."""
    columns = corpus.original.columns
    if options.label_column:
        name = asked_for(options.label_column, "label", columns, "The input")
    elif named := [column for word in _LABEL_NAMES for column in columns if words_of(column)[-1:] == [word]]:
        name = named[0]
        log.info(f"Categories are from {name!r}.")
    elif options.balance:
        raise InputError("--balance needs categories, and the input has no column of them: give --label-column.")
    else:
        return pl.repeat(None, len(corpus), dtype=pl.String, eager=True)
    return cell_texts(corpus.original[name]).str.strip_chars().replace("", None)


def subset(labels: pl.Series, options: CleanOptions) -> Flags:
    """Equal categories if `balance`, else each in its present share; `size` rows in all, or as many as can be."""
    sizes = labels.to_frame("label").group_by("label").len().sort("label")
    available = sizes["len"].to_numpy().astype(np.int64)
    weights = np.full_like(available, available.min()) if options.balance else available
    most, wanted = int(weights.sum()), options.size or int(weights.sum())
    if wanted > most:
        limit = f" in balance, as {sizes['label'][int(available.argmin())]!r} has {weights[0]:,}" * options.balance
        raise InputError(f"Only {most:,} clean articles can be drawn{limit}: give --size {most} or less.")
    quotas, remainders = np.divmod(weights * wanted, most)
    quotas[np.argsort(-remainders, kind="stable")[: wanted - quotas.sum()]] += 1
    rows = labels.to_frame("label").with_columns(lot=_lots(len(labels), options.seed))
    quota = pl.col("label").replace_strict(sizes["label"], pl.Series(quotas))
    return rows.select(pl.col("lot").rank().over("label") <= quota).to_series().to_numpy()


def statistics(articles: pl.DataFrame) -> pl.DataFrame:
    """Words are counted before the text is cleaned, as the limit on short articles counts them."""
    words = pl.col("words")
    return (
        articles.group_by(category="label")
        .agg(
            articles=pl.len(),
            words=words.sum(),
            mean_words=words.mean().round(1),
            fewest_words=words.min(),
            most_words=words.max(),
        )
        .sort("articles", "category", descending=[True, False])
    )


def rater_sample(articles: pl.DataFrame, each: int, seed: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The raters' sheet and its key. The sheet is shuffled and has no id, outlet or URL, which can betray a label."""
    lots = articles.with_columns(lot=_lots(len(articles), seed + 1))
    drawn = lots.filter(pl.col("lot").rank().over("label") <= each)
    if (short := drawn.group_by("label").len().filter(pl.col("len") < each)).height:
        log.warning(f"{short.height} of the categories have under {each:,} articles: raters get all of those.")
    drawn = drawn[_lots(len(drawn), seed + 2)].with_row_index("item", 1)
    readable = (
        clean_text(drawn[role], TextOptions(frozenset({"html", "links"}), language="und")) for role in ("title", "text")
    )
    blanks = {f"rater_{number}": pl.lit(None, pl.String) for number in range(1, RATERS + 1)}
    return drawn.select("item", *readable, **blanks), drawn.select("item", "id", "label")


def _lots(count: int, seed: int) -> pl.Series:
    return pl.Series(np.random.RandomState(seed % 2**32).permutation(count))  # this stream never changes with NumPy
