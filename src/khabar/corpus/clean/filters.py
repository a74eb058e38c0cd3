"""The steps that drop rows. Copies go last, so that the one that stays has passed the others."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from khabar.corpus.clean.ledger import Ledger
from khabar.corpus.clean.measure import Measures
from khabar.corpus.clean.options import ARTICLE_WORDS, CleanOptions
from khabar.corpus.clean.repeats import exact_repeats, near_repeats
from khabar.progress import log
from khabar.types import Flags

MIXED_SHARE, MIXED_WORDS = 0.2, 10
EVEN_SHARE = 0.4  # of the words: with this many in another script, a text has no main language
_SECOND_BYTE = r"[\u0080-\u00bf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
_MALFORMED = "|".join(
    [
        r"[\ufffd\x00\u0080-\u009f--\u0085]",
        rf"â€{_SECOND_BYTE}|\p{{Ll}}Ã[¡-¿]|(?:[Ð-Û]{_SECOND_BYTE}){{2}}|[à-é]{_SECOND_BYTE}{{2}}[à-é]{_SECOND_BYTE}",
        rf"(?:[طظ]{_SECOND_BYTE}){{2}}",  # UTF-8 that was read as Windows-1256, as the line above is for 1252
        r"\?{3,} \?{2,} \?{2,}",  # a script that the file's encoding could not hold
    ]
)


def drop_unfit(
    ledger: Ledger, articles: pl.DataFrame, measures: Measures, languages: NDArray[np.str_], options: CleanOptions
) -> None:
    """`articles` has a `label` beside the reader's columns."""
    gaps = _gaps(articles, measures, options)
    ledger.drop("incomplete", gaps.is_not_null().to_numpy(), gaps, "check --require and the columns chosen")
    if options.drops("malformed"):
        found = articles.select(pl.any_horizontal(pl.col("title", "text").str.contains(_MALFORMED)))
        ledger.drop("malformed", found.to_series().to_numpy())
    if options.drops("code-mixed"):
        mixed = _are_code_mixed(measures, options)
        ledger.drop("code-mixed", mixed, pl.Series(measures.foreign_words).cast(pl.String) + " words in another script")
    if options.drops("other-languages"):
        codes, counts = np.unique(languages[ledger.kept], return_counts=True)
        ledger.drop("other-languages", languages != (options.language or codes[counts.argmax()]), pl.Series(languages))
    if fewest := _fewest_words(float(np.median(measures.words[ledger.kept])), options):
        reasons = pl.Series(measures.words).cast(pl.String) + f" words, under {fewest}"
        ledger.drop("short", measures.words < fewest, reasons, f"give --min-words less than {fewest}")
    if options.drops("duplicates"):
        ledger.drop_copies("duplicates", exact_repeats(measures, ledger.rows))
    if options.drops("near-duplicates"):
        # One row for each wording, or this step would take the exact copies that were to be kept.
        wordings = np.setdiff1d(ledger.rows, list(exact_repeats(measures, ledger.rows))).astype(int)
        ledger.drop_copies("near-duplicates", near_repeats(articles, measures, wordings))


def _are_code_mixed(measures: Measures, options: CleanOptions) -> Flags:
    """Urdu and Chinese news give names and terms in Latin letters, so only the papers count those against a text."""

    def reach(counts: NDArray[np.integer], share: float) -> Flags:
        return counts >= np.maximum(MIXED_WORDS, share * measures.words)

    if options.paper:
        return reach(measures.foreign_words, MIXED_SHARE)
    return reach(measures.foreign_clause_words, MIXED_SHARE) | reach(measures.foreign_words, EVEN_SHARE)


def _gaps(articles: pl.DataFrame, measures: Measures, options: CleanOptions) -> pl.Series:
    """Why each row is incomplete, or null."""

    def lacks(role: str) -> pl.Expr:
        return ~pl.col(role).cast(pl.String).str.contains(r"\S").fill_null(False)

    required = list(options.require)
    if articles.select(lacks("text").mean()).item() <= 0.5:  # else it is a corpus of headlines
        required.append("text")
    if (options.balance or options.size) and articles["label"].count():
        required.append("label")
    missing = [pl.when(lacks(role)).then(pl.lit(f"no {role}")) for role in required]
    wordless = pl.when(pl.Series(measures.words == 0)).then(pl.lit("no words"))
    return articles.select(pl.coalesce("reason", *missing, wordless)).to_series()


def _fewest_words(median: float, options: CleanOptions) -> int:
    if options.min_words is not None:
        return options.min_words
    if options.paper:
        return ARTICLE_WORDS if options.paper == 1 else 0
    if median < ARTICLE_WORDS:
        log.info(f"Most texts have under {ARTICLE_WORDS} words, so none is dropped as short. --min-words sets a limit.")
        return 0
    return ARTICLE_WORDS
