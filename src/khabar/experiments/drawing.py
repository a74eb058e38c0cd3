"""Charts to files, with every label in a font that has its letters. Matplotlib 3.11 joins and orders them."""

import logging
import warnings
from collections.abc import Callable
from functools import cache
from pathlib import Path

import regex
from matplotlib import font_manager, rc_context, rcsetup
from matplotlib.figure import Figure
from matplotlib.text import Text

from khabar.progress import log

_FIRST_FONTS = ("DejaVu Sans", "Noto Naskh Arabic", "Noto Sans Arabic", "Segoe UI", "Geeza Pro", "Tahoma", "Arial")
_COLOURS = "#0072b2 #e69f00 #009e73 #cc79a7 #56b4e9 #d55e00 #8c6d31 #6a3d9a #7f7f7f #b2df8a #222222 #f0e442"


def save_chart(draw: Callable[[Figure], None], stem: Path) -> None:
    """Write `stem` as SVG, with its text as outlines so that it looks the same everywhere, and as PNG."""
    style = {
        **{"font.size": 9, "text.parse_math": False, "svg.fonttype": "path", "svg.hashsalt": "khabar"},
        **{"axes.spines.top": False, "axes.spines.right": False, "legend.frameon": False},
        "axes.prop_cycle": rcsetup.cycler(color=_COLOURS.split()),
    }
    with rc_context(style), warnings.catch_warnings():  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = Figure(layout="constrained")
        draw(figure)
        for text in figure.findobj(Text):
            if not (label := text.get_text()).isascii():
                text.set_fontfamily(fonts_for(label))
        figure.savefig(stem.with_name(f"{stem.name}.png"), dpi=160, pil_kwargs={"compress_level": 2})
        figure.set_layout_engine("none")
        figure.savefig(stem.with_name(f"{stem.name}.svg"), dpi=160, metadata={"Date": None})


@cache
def fonts_for(label: str) -> list[str]:
    """One font for all of a label's non-Latin letters, because letters from two fonts do not join."""
    wanted = set(map(ord, regex.findall(r"[^\p{Latin}\p{Common}\p{Inherited}]", label)))
    fonts = {font.name: font.fname for font in font_manager.fontManager.ttflist if font.style == "normal"}
    for name in sorted(fonts, key=lambda name: ((*_FIRST_FONTS, name).index(name), name)):
        if not name.startswith("Last Resort") and wanted <= _letters(fonts[name]):
            return [name, _FIRST_FONTS[0]]
    log.warning(f"No font here has the letters of {label[:30]!r}: install the Noto fonts to see them in print.")
    return [_FIRST_FONTS[0]]


@cache
def _letters(path: str) -> frozenset[int]:
    try:
        return frozenset(font_manager.get_font(path).get_charmap())
    except (OSError, RuntimeError):
        return frozenset()


logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)  # it notes each font that lacks a weight
