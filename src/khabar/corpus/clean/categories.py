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
    """Give each row's category, or null, from `--label-column` or from a column with a name such as `category`."""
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
    """Draw a subset that is stratified by category.

    Args:
        labels: Each row's category.
        options: `size` is the number of rows, or else as many are drawn as can be. With `balance` the categories are
            equal, and otherwise each keeps its share.

    Returns:
        A flag for each row that is drawn.
    """
    sizes = labels.to_frame("label").group_by("label").len().sort("label")
    available = sizes["len"].to_numpy().astype(np.int64)
    weights = np.full_like(available, available.min()) if options.balance else available
    most = int(weights.sum())
    wanted = options.size or most
    if wanted > most:
        smallest = sizes["label"][int(available.argmin())]
        limit = f" in balance, as {smallest!r} has {weights[0]:,}" if options.balance else ""
        raise InputError(f"Only {most:,} clean articles can be drawn{limit}: give --size {most} or less.")
    quotas, remainders = np.divmod(weights * wanted, most)
    quotas[np.argsort(-remainders, kind="stable")[: wanted - quotas.sum()]] += 1
    rows = labels.to_frame("label").with_columns(draw=_random_ranks(len(labels), options.seed))
    quota = pl.col("label").replace_strict(sizes["label"], pl.Series(quotas))
    return rows.select(pl.col("draw").rank().over("label") <= quota).to_series().to_numpy()


def statistics(articles: pl.DataFrame) -> pl.DataFrame:
    """Count each category's articles and words, as they were before the text was cleaned."""
    words = pl.col("words")
    spread = {"mean_words": words.mean().round(1), "fewest_words": words.min(), "most_words": words.max()}
    table = articles.group_by(category="label").agg(articles=pl.len(), words=words.sum(), **spread)
    return table.sort("articles", "category", descending=[True, False])


def rater_sample(articles: pl.DataFrame, each: int, seed: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Draw the raters' sheet and its key. The sheet is shuffled, with no id, outlet or URL to betray a label."""
    ranked = articles.with_columns(draw=_random_ranks(len(articles), seed + 1))
    drawn = ranked.filter(pl.col("draw").rank().over("label") <= each)
    if (short := drawn.group_by("label").len().filter(pl.col("len") < each)).height:
        log.warning(f"{short.height} of the categories have under {each:,} articles: raters get all of those.")
    drawn = drawn[_random_ranks(len(drawn), seed + 2)].with_row_index("item", 1)
    tidying = TextOptions(frozenset({"html", "links"}), language="und")
    readable = [clean_text(drawn[role], tidying) for role in ("title", "text")]
    blanks = {f"rater_{number}": pl.lit(None, pl.String) for number in range(1, RATERS + 1)}
    return drawn.select("item", *readable, **blanks), drawn.select("item", "id", "label")


def _random_ranks(count: int, seed: int) -> pl.Series:
    return pl.Series(np.random.RandomState(seed % 2**32).permutation(count))  # this stream never changes with NumPy
