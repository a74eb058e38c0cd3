"""The steps that drop rows, and their record. Copies go last, so that the one that stays has passed the others."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from khabar.corpus.clean.measure import Measures, exact_repeats, near_repeats
from khabar.corpus.clean.options import CleanOptions
from khabar.corpus.clean.tuning import TUNING
from khabar.errors import InputError
from khabar.progress import log
from khabar.types import Flags, Ints, Languages

_SECOND_BYTE = r"[\u0080-\u00bf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
_MALFORMED = (
    r"[\ufffd\x00\u0080-\u009f--\u0085]"
    rf"|â€{_SECOND_BYTE}|\p{{Ll}}Ã[¡-¿]|(?:[Ð-Û]{_SECOND_BYTE}){{2}}|[à-é]{_SECOND_BYTE}{{2}}[à-é]{_SECOND_BYTE}"
    rf"|(?:[طظ]{_SECOND_BYTE}){{2}}"  # UTF-8 that was read as Windows-1256, as the line above is for 1252
    r"|\?{3,} \?{2,} \?{2,}"  # a script that the file's encoding could not hold
)


class Ledger:
    """Keeps track of the rows as the steps drop them. `kept` has a flag for each row that is still there."""

    def __init__(self, count: int) -> None:
        self.kept = np.ones(count, bool)
        self._step = np.full(count, None)
        self._reason = np.full(count, None)
        self._repeats: dict[int, int] = {}
        self._lines = [("read", 0, 0, count)]

    @property
    def rows(self) -> Ints:
        return np.flatnonzero(self.kept)

    def drop(self, step: str, flags: Flags, reasons: pl.Series | None = None, way_out: str = "") -> None:
        """Drop the flagged rows that no earlier step has. `way_out` tells a user how to turn the step off."""
        way_out = way_out or f"give --keep {step}"
        rows = np.flatnonzero(flags & self.kept)
        if len(rows) == len(self.rows):
            raise InputError(f"The step {step!r} would leave no article: {way_out}.")
        if len(rows) > len(self.rows) / 2 and step != "subset":
            log.warning(f"The step {step!r} drops most of the rows. To keep them, {way_out}.")
        self.kept[rows] = False
        self._step[rows] = step
        if reasons is not None:
            self._reason[rows] = reasons.gather(rows).to_list()
        self._lines.append((step, len(rows), 0, len(self.rows)))

    def drop_copies(self, step: str, repeats: Mapping[int, int]) -> None:
        """Drop the rows that repeat others. Earlier copies of a dropped row become copies of its original."""
        self.drop(step, np.isin(np.arange(len(self.kept)), list(repeats)))
        self._repeats = {row: repeats.get(first, first) for row, first in self._repeats.items()} | dict(repeats)

    def note_changes(self, counts: Mapping[str, int]) -> None:
        self._lines += [(step, 0, count, len(self.rows)) for step, count in counts.items()]

    def steps(self) -> pl.DataFrame:
        return pl.DataFrame(self._lines, ["step", "dropped", "changed", "left"], orient="row")

    def verdicts(self, ids: pl.Series) -> pl.DataFrame:
        """Give each row's step and reason, and for a copy the id of the row that it repeats."""
        originals = pl.Series([self._repeats.get(row) for row in range(len(ids))], dtype=pl.UInt32)
        columns = {"step": self._step.tolist(), "reason": self._reason.tolist()}
        return pl.DataFrame(columns, dict.fromkeys(columns, pl.String)).with_columns(repeats=ids.gather(originals))


def drop_unfit(
    ledger: Ledger, articles: pl.DataFrame, measures: Measures, languages: Languages, options: CleanOptions
) -> None:
    """Run each filter that is on. `articles` has a `label` beside the reader's columns."""
    gaps = _gaps(articles, measures, options)
    ledger.drop("incomplete", gaps.is_not_null().to_numpy(), gaps, "check --require and the columns chosen")
    if options.drops("malformed"):
        is_malformed = articles.select(pl.any_horizontal(pl.col("title", "text").str.contains(_MALFORMED)))
        ledger.drop("malformed", is_malformed.to_series().to_numpy())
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
    """Flag the texts that mix scripts. Urdu news gives names in Latin letters, so only the papers count those."""

    def reach(counts: Ints, share: float) -> Flags:
        return counts >= np.maximum(TUNING.mixed_words, share * measures.words)

    if options.paper:
        return reach(measures.foreign_words, TUNING.mixed_share)
    return reach(measures.foreign_clause_words, TUNING.mixed_share) | reach(measures.foreign_words, TUNING.even_share)


def _gaps(articles: pl.DataFrame, measures: Measures, options: CleanOptions) -> pl.Series:
    """Say why each row is incomplete, or give null."""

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
    """Choose the length under which an article is dropped as short, or 0 for none."""
    limit = TUNING.article_words
    if options.min_words is not None:
        return options.min_words
    if options.paper:
        return limit if options.paper == 1 else 0
    if median < limit:
        log.info(f"Most texts have under {limit} words, so none is dropped as short. --min-words sets a limit.")
        return 0
    return limit
