"""The table of a race, and whether the targets hold."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl
from sklearn.metrics import adjusted_rand_score

from khabar.analysis.documents import SHORT_WORDS
from khabar.embed.encoder import has_vnni

RIVALS = {"topics": ["bertopic", "topeax"], "digest": ["bertopic", "topeax"], "encoder": ["sentence-transformers"]}
TIMES_BERTOPIC = {"topics": 100, "digest": 45}
TIMES_ON_HEADLINES = {"topics": 12}


@dataclass
class Result:
    seconds: float
    megabytes: float
    topics: np.ndarray | None = None
    vectors: np.ndarray | None = None
    encoding_seconds: float | None = None


def print_table(results: dict[str, Result], labels: np.ndarray | None) -> None:
    print(f"\n{'':22}{'seconds':>9}{'peak MB':>9}{'topics':>8}{'ARI':>7}  times as fast as")
    for name, result in results.items():
        count = ari = ""
        if result.topics is not None:
            count = str(len(set(result.topics) - {-1}))
            if labels is not None:
                known = labels >= 0
                ari = f"{adjusted_rand_score(labels[known], result.topics[known]):.3f}"
        rivals = [rival for rival in RIVALS.get(name, []) if rival in results]
        ratios = ", ".join(f"{rival} {results[rival].seconds / result.seconds:.1f}" for rival in rivals)
        print(f"{name:22}{result.seconds:9.2f}{result.megabytes:9.0f}{count:>8}{ari:>7}  {ratios}".rstrip())


def is_short(articles: pl.DataFrame) -> bool:
    words = pl.sum_horizontal(pl.col("^(title|text)$").str.count_matches(r"\S+"))
    return articles.select(words.median()).item() < SHORT_WORDS


def announce(verdicts: Iterable[tuple[bool, str]]) -> int:
    """Print each target, and return the exit status."""
    listed = list(verdicts)
    print("", *(f"{'holds ' if holds else 'MISSED'}  {target}" for holds, target in listed), sep="\n")
    return int(not all(holds for holds, _ in listed))


def targets(results: dict[str, Result], on_headlines: bool) -> Iterator[tuple[bool, str]]:
    """Only those whose contestants ran."""
    for name, times in (TIMES_ON_HEADLINES if on_headlines else TIMES_BERTOPIC).items():
        if ours := results.get(name):
            yield ours.megabytes < 1000, f"{name} under 1 GB: {ours.megabytes:.0f} MB"
            if theirs := results.get("bertopic"):
                ratio = theirs.seconds / ours.seconds
                yield ratio >= times, f"{name} {times} times as fast as BERTopic: {ratio:.1f}"
    if (ours := results.get("encoder")) and (theirs := results.get("sentence-transformers")):
        yield from _encoder_targets(ours, theirs)
    if usage := results.get("help"):
        yield usage.seconds <= 0.3, f"khabar --help in 0.3 s: {usage.seconds:.2f} s"


def _encoder_targets(ours: Result, theirs: Result) -> Iterator[tuple[bool, str]]:
    assert ours.encoding_seconds and theirs.encoding_seconds
    times = 3 if has_dot_products() else 1.5
    whole = theirs.seconds / ours.seconds
    alone = theirs.encoding_seconds / ours.encoding_seconds
    yield whole >= times, f"encoder {times} times as fast as sentence-transformers, whole process: {whole:.1f}"
    yield alone >= times, f"encoder {times} times as fast as sentence-transformers, once loaded: {alone:.1f}"
    assert ours.vectors is not None and theirs.vectors is not None
    cosines = (ours.vectors * theirs.vectors).sum(axis=1)
    yield cosines.mean() >= 0.998, f"encoder at mean cosine 0.998: {cosines.mean():.4f} (lowest {cosines.min():.4f})"


def has_dot_products() -> bool:
    from numpy._core._multiarray_umath import __cpu_features__

    return has_vnni() or __cpu_features__.get("ASIMDDP", False)
