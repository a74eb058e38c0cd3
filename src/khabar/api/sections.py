"""`khabar.sections`, which finds the sections alone."""

from typing import Any, Unpack

from khabar.corpus.options import ReadOptions
from khabar.corpus.read import read_corpus
from khabar.keywords import (
    HardwareKeywords,
    ReadKeywords,
    SectionKeywords,
    pick,
    spell_out_keywords,
)
from khabar.parallel.hardware import running_on
from khabar.section_model.result import Sections, find_sections


class SectionJob(SectionKeywords, HardwareKeywords, ReadKeywords):
    """The keywords of `sections`."""


@spell_out_keywords
def sections(source: Any, **options: Unpack[SectionJob]) -> Sections:
    """File each article under one of IPTC's 17 sections, such as politics or sport, or under one of your own.

    Args:
        source: The articles: a path, a list of `Path` objects, a list of texts or records, or a pandas or Polars frame.

    Returns:
        The sections with their sizes, and each article's section.
    """
    reading = ReadOptions(needs_dates=False, **pick(ReadKeywords, options))
    with running_on(**pick(HardwareKeywords, options)):
        return find_sections(read_corpus(source, reading), pick(SectionKeywords, options))
