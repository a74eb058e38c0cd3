"""Tables for a paper, and one document that shows them all in any script."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

import polars as pl
import regex

from khabar.experiments.parts import Table, cells, heading

PAGE_LINES, PAGE_LETTERS, CELL_LETTERS, CUT_COLUMNS = 30, 165, 60, 6  # of a landscape page
_ESCAPES = str.maketrans(
    {mark: "\\" + mark for mark in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "[": "{[}", "*": "{*}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)
_RIGHT_TO_LEFT = regex.compile(r"\P{L}*[\p{Bidi_Class=AL}\p{Bidi_Class=R}]")
_PREAMBLE = r"""% Compile with lualatex, twice. Tables in Latin letters need only the first line of packages.
\documentclass{article}
\usepackage{booktabs,longtable}
\usepackage[a4paper,landscape,margin=15mm]{geometry}
\usepackage[english,bidi=basic]{babel}
\babelprovide[import]{urdu}
\newcommand{\rtl}[1]{\foreignlanguage{urdu}{#1}}
\usepackage{fontspec}
\directlua{luaotfload.add_fallback("scripts", {FONTS})}
\setmainfont{Latin Modern Roman}[RawFeature={fallback=scripts}]
\setlength{\parindent}{0pt}
\begin{document}
\small"""


def latex_table(rows: pl.DataFrame) -> str:
    """One too wide for a page is cut into several, which each repeat its first column."""
    columns = zip(map(heading, rows.columns), *cells(rows), strict=True)
    if sum(min(max(map(len, column)), CELL_LETTERS) + 3 for column in columns) <= PAGE_LETTERS:
        return _table(rows)
    first, *rest = rows.columns
    return "\n".join(
        _table(rows.select(first, *rest[at : at + CUT_COLUMNS])) for at in range(0, len(rest), CUT_COLUMNS)
    )


def latex_document(tables: Sequence[Table]) -> str:
    text = "".join(table.caption + table.rows.write_csv() for table in tables)
    preamble = _PREAMBLE.replace("FONTS", ", ".join(_fonts(text)))
    pages = [rf"\section*{{{_escaped(table.caption)}}}" + f"\n\\input{{{table.name}}}" for table in tables]
    return "\n".join([preamble, *pages, r"\end{document}", ""])


def _fonts(text: str) -> Iterator[str]:
    """An installed font for each script but Latin. Its letters join only if the script is named."""
    from fontTools.unicodedata import ot_tags_from_script, script  # it comes with Matplotlib

    from khabar.experiments.drawing import fonts_for

    for code, letters in groupby(sorted(filter(str.isalpha, sorted(set(text))), key=script), script):
        if code not in ("Latn", "Zyyy"):
            font = fonts_for("".join(letters))[0]
            yield f'"{font}:mode=harf;script={ot_tags_from_script(code)[0]};"'


def _table(rows: pl.DataFrame) -> str:
    """A `tabular`, or a `longtable` where that would run off the page."""
    body, headings = cells(rows), [*map(heading, rows.columns)]
    lines = sum(max(map(len, row)) // CELL_LETTERS + 1 for row in body)
    kind = "longtable" if lines > PAGE_LINES else "tabular"
    texts = zip(headings, *body, strict=True)
    columns = "".join("r" if it.is_numeric() else _column(own) for it, own in zip(rows.dtypes, texts, strict=True))
    head = [rf"\begin{{{kind}}}{{{columns}}}", r"\toprule", _line(headings), r"\midrule"]
    head += [r"\endhead"] * (kind == "longtable")
    return "\n".join([*head, *map(_line, body), r"\bottomrule", rf"\end{{{kind}}}", ""])


def _column(texts: Sequence[str]) -> str:
    """Long text wraps. So does right-to-left text, since outside a paragraph babel reverses the numbers in it."""
    letters = max(map(len, texts))
    if letters > CELL_LETTERS:
        return r"p{0.4\linewidth}"
    return f"p{{{letters // 2 + 1}em}}" if any(map(_RIGHT_TO_LEFT.match, texts)) else "l"


def _line(row: Sequence[str]) -> str:
    return " & ".join(map(_cell, row)) + r" \\"


def _cell(text: str) -> str:
    if _RIGHT_TO_LEFT.match(text):
        return rf"\rtl{{{_escaped(text)}}}"
    return re.sub(r"^-(?=[\d,.]+$)", "$-$", _escaped(text))


def _escaped(text: str) -> str:
    return re.sub(r"[\s\x00-\x1f\x7f]+", " ", text).translate(_ESCAPES)
