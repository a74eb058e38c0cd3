"""The command `khabar topics`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from khabar.cli.options import Inputs, OutFile, Overwrite, TopicCount
from khabar.cli.terminal import counted, say, show_progress, show_table
from khabar.corpus.options import ReadOptions
from khabar.errors import InputError
from khabar.keywords import HardwareKeywords, ReadKeywords, TopicKeywords
from khabar.parallel.hardware import running_on
from khabar.specs import Spec
from khabar.topic_model.options import TopicOptions

if TYPE_CHECKING:
    import polars as pl


SHOWN_TOPICS = 15
MatrixFile = Annotated[
    Path | None, Option(metavar="FILE", help="Write the matrix of kmeans-matrix to a .csv or .arff file.")
]


def topics(
    inputs: Inputs,
    out: OutFile = None,
    overwrite: Overwrite = False,
    matrix: MatrixFile = None,
    topics: TopicCount = None,
    *,
    method: TopicKeywords,
    reading: ReadKeywords,
    hardware: HardwareKeywords,
) -> None:
    """Give each article a topic."""
    from khabar.corpus.output.spool import whole_or_chunks
    from khabar.corpus.output.write import check_output, write_table
    from khabar.corpus.read import read_corpus
    from khabar.topic_model.find import find_topics, stream_topics
    from khabar.types import Corpus

    options = TopicOptions(topics=topics, **method)
    read_options = ReadOptions(**reading, needs_dates=False)
    if out:
        check_output(out, inputs, overwrite)
    if matrix:
        _check_matrix(matrix, out, inputs, options, overwrite)
    read = whole_or_chunks if options.clusterer_spec == "auto" else read_corpus  # the others need every article at once
    with running_on(**hardware), show_progress():
        corpus = read(inputs, read_options)
        if isinstance(corpus, Corpus):
            result = find_topics(corpus, options)
            table = result.topics
            if matrix:
                result.write_matrix(matrix, overwrite)
            if out:
                write_table(result.articles, out)
        else:
            table = stream_topics(corpus, options, out)
    if matrix:
        say(f"Wrote {matrix}")
    if out:
        print_topics(table)
        say(f"Wrote {out}")
    else:
        rows = table.select("topic", "articles", "name", "keywords").rows()
        show_table(["Topic", "Articles", "Name", "Keywords"], ((*row, ", ".join(words)) for *row, words in rows))


def _check_matrix(matrix: Path, out: Path | None, inputs: list[Path], options: TopicOptions, overwrite: bool) -> None:
    from khabar.corpus.output.matrix import check_matrix_file
    from khabar.topic_model.result import NO_MATRIX

    if Spec.parse(options.clusterer_spec).name != "kmeans-matrix":
        raise InputError(NO_MATRIX)
    if out and out.resolve() == matrix.resolve():
        raise InputError(f"{out} cannot hold both the topics and the matrix: give --matrix another path.")
    check_matrix_file(matrix, inputs, overwrite)


def print_topics(table: "pl.DataFrame") -> None:
    say(f"{counted(int(table['articles'].sum()), 'article')} in {counted(len(table), 'topic')}")
    show_table(["Topic", "Articles", "Name"], table.head(SHOWN_TOPICS).select("topic", "articles", "name").rows())
    if len(table) > SHOWN_TOPICS:
        say(f"and {len(table) - SHOWN_TOPICS} more")
