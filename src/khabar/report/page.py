"""The report: one HTML file that asks the network for nothing. Its front page needs no script."""

import base64
import hashlib
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from khabar.analysis.search import Aliases
from khabar.editions.display_language import direction, tongues
from khabar.editions.edition import Edition
from khabar.editions.forwarding import fit_to_forward
from khabar.editions.layout import MAPPED
from khabar.report.paper import Paper
from khabar.report.payload import as_script, catalogue, packed_texts
from khabar.report.words import LANGUAGES, page_words, words_for

SCRIPTS = ("data", "elements", "lists", "topics", "stories", "outlets", "terms", "search", "steering", "map", "router")
STYLES = ("base", "front", "pages", "print")
FONT_WEIGHTS = (400, 700)
_HERE = files("khabar.report")

templates = Environment(
    loader=PackageLoader("khabar.report"),
    autoescape=select_autoescape(),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.filters["direction"] = direction
templates.globals["percent"] = lambda share: f"{100 * share:.{int(0 < share < 0.095)}f}"


def render_report(
    edition: Edition, aliases: Aliases | None = None, language: str | None = None, match: str | None = None
) -> str:
    """`language` is that of the page's own words, and `match` the words that the edition was narrowed to."""
    paper = Paper(fit_to_forward(edition))
    say, shown = words_for(language, paper.languages), paper.selection.articles
    names = [tongue for topic in paper.topics.values() for _, tongue in topic["names"]]
    has_urdu = "ur" in {say.language, *names, *shown["tongue"].unique(), *shown["body_tongue"].unique()}
    offered = [page_words(code) for code in LANGUAGES if has_urdu or code != "ur"]
    data = catalogue(paper, aliases or Aliases()) | {"words": {words.language: words.phrases for words in offered}}
    script = "\n".join(_read(f"scripts/{name}.js") for name in SCRIPTS)
    return templates.get_template("report.html").render(
        paper=paper,
        say=say,
        offered=offered,
        match=match and (match, tongues([match], paper.languages)[0]),
        mapped=min(MAPPED, len(shown)),
        fonts={weight: _font(weight) for weight in FONT_WEIGHTS if has_urdu},
        style="\n".join(_read(f"styles/{name}.css") for name in STYLES),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=as_script(data),
        texts=packed_texts(paper),
    )


def _read(name: str) -> str:
    return (_HERE / name).read_text("utf-8")


def _font(weight: int) -> str:
    return base64.b64encode((_HERE / f"fonts/noto-nastaliq-urdu-{weight}.woff2").read_bytes()).decode()
