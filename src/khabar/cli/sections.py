"""The command `khabar sections`."""

import khabar
from khabar.cli.jobs import run_job
from khabar.cli.options import Inputs, OutFile, Overwrite
from khabar.cli.terminal import show_table
from khabar.keywords import HardwareKeywords, ReadKeywords, SectionKeywords


def sections(
    inputs: Inputs,
    out: OutFile = None,
    overwrite: Overwrite = False,
    *,
    method: SectionKeywords,
    reading: ReadKeywords,
    hardware: HardwareKeywords,
) -> None:
    """File each article under a section, such as politics or sport."""
    run_job(khabar.sections, _print_sections, inputs, out, overwrite, **method, **reading, **hardware)


def _print_sections(result: "khabar.Sections") -> None:
    rows = result.sections.select("section", "articles", "name_en").rows()
    show_table(["Section", "Articles", "Name"], [row for row in rows if row[1]])
