"""The record of which step dropped each row, and of what every step did."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from khabar.errors import InputError
from khabar.progress import log
from khabar.types import Flags, Ints


class Ledger:
    def __init__(self, count: int) -> None:
        self.kept = np.ones(count, bool)
        self._step, self._reason = np.full(count, None), np.full(count, None)
        self._repeats: dict[int, int] = {}
        self._lines = [("read", 0, 0, count)]

    @property
    def rows(self) -> Ints:
        return np.flatnonzero(self.kept)

    def drop(self, step: str, flags: Flags, reasons: pl.Series | None = None, way_out: str = "") -> None:
        """A row belongs to the first step that drops it. `way_out` is how a user turns the step off."""
        rows = np.flatnonzero(flags & self.kept)
        if len(rows) == len(self.rows):
            raise InputError(f"The step {step!r} would leave no article: {way_out or f'give --keep {step}'}.")
        if len(rows) > len(self.rows) / 2 and step != "subset":
            log.warning(f"The step {step!r} drops most of the rows. To keep them, {way_out or f'give --keep {step}'}.")
        self.kept[rows], self._step[rows] = False, step
        if reasons is not None:
            self._reason[rows] = reasons.gather(rows).to_list()
        self._lines.append((step, len(rows), 0, len(self.rows)))

    def drop_copies(self, step: str, repeats: Mapping[int, int]) -> None:
        self.drop(step, np.isin(np.arange(len(self.kept)), list(repeats)))
        self._repeats = {row: repeats.get(first, first) for row, first in self._repeats.items()} | dict(repeats)

    def note_changes(self, counts: Mapping[str, int]) -> None:
        self._lines += [(step, 0, count, len(self.rows)) for step, count in counts.items()]

    def steps(self) -> pl.DataFrame:
        return pl.DataFrame(self._lines, ["step", "dropped", "changed", "left"], orient="row")

    def verdicts(self, ids: pl.Series) -> pl.DataFrame:
        """For every row: its step and the reason, and for a copy the id of the row that it repeats."""
        originals = pl.Series([self._repeats.get(row) for row in range(len(ids))], dtype=pl.UInt32)
        words = {"step": self._step.tolist(), "reason": self._reason.tolist()}
        return pl.DataFrame(words, dict.fromkeys(words, pl.String)).with_columns(repeats=ids.gather(originals))
