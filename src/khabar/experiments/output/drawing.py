"""Charts to files, with every label in a font that has its letters. Matplotlib 3.11 joins and orders them."""

import logging
import warnings
from collections.abc import Callable
from functools import cache
from pathlib import Path

import regex
from matplotlib import font_manager, rc_context
from matplotlib.figure import Figure
from matplotlib.text import Text

from khabar.progress import log

_STYLE = Path(__file__).parent / "templates" / "charts.mplstyle"
_LATIN_FONT = "DejaVu Sans"  # it comes with Matplotlib
_FIRST_FONTS = (_LATIN_FONT, "Noto Naskh Arabic", "Noto Sans Arabic", "Segoe UI", "Geeza Pro", "Tahoma", "Arial")
logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)  # it notes each font that lacks a weight


def save_chart(draw: Callable[[Figure], None], stem: Path) -> None:
    """Draw a chart, and write it to the path `stem` with `.png` and with `.svg` added."""
    with rc_context(fname=_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = Figure(layout="constrained")
        draw(figure)
        for text in figure.findobj(Text):
            if not text.get_text().isascii():
                text.set_fontfamily(fonts_for(text.get_text()))
        figure.savefig(f"{stem}.png", dpi=160, pil_kwargs={"compress_level": 2})
        figure.set_layout_engine("none")  # it is laid out already
        figure.savefig(f"{stem}.svg", dpi=160, metadata={"Date": None})


@cache
def fonts_for(label: str) -> list[str]:
    """Choose one font for all of a label's non-Latin letters, because letters from two fonts do not join."""
    wanted = set(map(ord, regex.findall(r"[^\p{Latin}\p{Common}\p{Inherited}]", label)))
    paths = {font.name: font.fname for font in font_manager.fontManager.ttflist if font.style == "normal"}
    for name in [*_FIRST_FONTS, *sorted(paths)]:
        if name in paths and not name.startswith("Last Resort") and wanted <= _code_points(paths[name]):
            return [name, _LATIN_FONT]
    log.warning(f"No font here has the letters of {label[:30]!r}: install the Noto fonts to see them in print.")
    return [_LATIN_FONT]


@cache
def _code_points(font_path: str) -> frozenset[int]:
    try:
        return frozenset(font_manager.get_font(font_path).get_charmap())
    except (OSError, RuntimeError):
        return frozenset()
