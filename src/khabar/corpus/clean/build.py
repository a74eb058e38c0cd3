"""`khabar clean`, step by step."""

from dataclasses import fields, replace
from os import PathLike
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from khabar.corpus.clean.categories import labels_of, rater_sample, statistics, subset
from khabar.corpus.clean.filters import drop_unfit
from khabar.corpus.clean.ledger import Ledger
from khabar.corpus.clean.measure import measure
from khabar.corpus.clean.options import CleanOptions
from khabar.corpus.clean.result import CleanCorpus, destinations
from khabar.corpus.options import ReadOptions
from khabar.corpus.output.write import with_results
from khabar.corpus.read import read_corpus
from khabar.corpus.sources import input_paths
from khabar.paths import user_path
from khabar.progress import task
from khabar.text.cleaning import clean_and_count, languages_of, note_gaps
from khabar.text.cleaning_options import TextOptions
from khabar.types import Corpus


def clean(
    source: Any, out: str | PathLike[str] | None = None, *, overwrite: bool = False, **options: Any
) -> CleanCorpus:
    """Build a research corpus, and write it to the file `out` if given.

    `source` is a path, a list of paths, a list of texts, or a pandas or Polars frame. The options are the command's,
    with underscores: `paper=1`, `remove=["numbers"]`, `min_words=0`, `text_column="body"`.
    """
    own = CleanOptions(
        **{field.name: options.pop(field.name) for field in fields(CleanOptions) if field.name in options}
    )
    inputs = tuple(input_paths(source))
    if out is not None:
        destinations(user_path(out), inputs, bool(own.rater_sample), overwrite)
    corpus = read_corpus(source, replace(ReadOptions.of(options), needs_dates="date" in own.require))
    result = replace(clean_corpus(corpus, own), inputs=inputs)
    if out is not None:
        result.save(out, overwrite)
    return result


def clean_corpus(corpus: Corpus, options: CleanOptions) -> CleanCorpus:
    articles = corpus.articles.with_columns(label=labels_of(corpus, options))
    measures, ledger = measure(articles), Ledger(len(articles))
    with task("Finding the languages"):
        prose = articles["text"].zip_with(articles["text"].str.contains(r"\p{L}"), articles["title"])
        told = options.language and not options.drops("other-languages")
        languages = languages_of(prose, options.text() if told else TextOptions())
    drop_unfit(ledger, articles, measures, languages, options)
    with task("Cleaning the text"):
        cleaned = _clean_fields(ledger, articles, languages, options.text())
    if options.balance or options.size:
        left_out = ledger.kept.copy()
        left_out[ledger.rows] = ~subset(articles["label"].gather(ledger.rows).fill_null(""), options)
        ledger.drop("subset", left_out)

    kept = articles.with_columns(words=measures.words).filter(ledger.kept)
    in_place = [cleaned[role].replace("", None).alias(name) for role, name in corpus.columns.items() if role in cleaned]
    rewritten = replace(corpus, original=corpus.original.with_columns(in_place))
    return CleanCorpus(
        with_results(rewritten, pl.DataFrame()).filter(ledger.kept),
        with_results(corpus, ledger.verdicts(articles["id"])).filter(~ledger.kept),
        ledger.steps(),
        statistics(kept),
        *(rater_sample(kept, options.rater_sample, options.seed) if options.rater_sample else (None, None)),
    )


def _clean_fields(
    ledger: Ledger, articles: pl.DataFrame, languages: NDArray[np.str_], options: TextOptions
) -> dict[str, pl.Series]:
    """Titles and texts for every row, of which the dropped ones are null."""
    rows = ledger.rows
    note_gaps(languages[rows], options)
    cleaned, changes = {}, {}
    for role in ("title", "text"):
        texts, changes[role] = clean_and_count(articles[role].gather(rows), options, languages[rows])
        cleaned[role] = pl.repeat(None, len(articles), dtype=pl.String, eager=True).scatter(rows, texts)
    ledger.note_changes(changes["text" if (articles["text"].gather(rows) != "").any() else "title"])
    emptied = (cleaned["title"] == "") & (cleaned["text"] == "")
    ledger.drop("emptied", emptied.fill_null(False).to_numpy(), way_out="give --keep what the texts consist of")
    return cleaned
