"""A bulletin in each of its formats. `paragraphs` words it once, and each writer only sets those paragraphs."""

from collections.abc import Callable
from importlib import import_module

from khabar.editions.bulletin import Bulletin
from khabar.report.bulletins.text import as_markdown, as_text
from khabar.report.bulletins.web import as_page


def _imported_when_used(module: str) -> Callable[[Bulletin], bytes]:
    """Give the writer of a format whose library takes a while to load. That of `word` is named `as_word`."""
    return lambda bulletin: getattr(import_module(f"{__name__}.{module}"), f"as_{module}")(bulletin)


WRITERS: dict[str, Callable[[Bulletin], bytes]] = {
    ".html": as_page,
    ".md": as_markdown,
    ".docx": _imported_when_used("word"),
    ".eml": _imported_when_used("mail"),
    ".txt": as_text,
    ".atom": _imported_when_used("atom"),
    ".xml": _imported_when_used("atom"),
}
