"""The report as one HTML file that asks the network for nothing, and its front page as Markdown."""

import base64
import hashlib
import json
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib.resources import files
from io import BytesIO

import polars as pl
from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from khabar.analysis.search import Aliases, browser_rules
from khabar.editions.contents import Contents
from khabar.editions.display_language import RIGHT_TO_LEFT, direction, display_languages
from khabar.editions.front_page import FrontPage
from khabar.editions.masthead import Masthead
from khabar.editions.matching import section_names
from khabar.editions.watching.mentions import Mentions
from khabar.editions.watching.pages import WatchPages
from khabar.report.addresses import article_address, section_id
from khabar.report.escaping import opening_right_to_left, plain_markdown, quoted_link
from khabar.report.script_data import ScriptData, map_data
from khabar.report.typeface import urdu_font_faces
from khabar.report.words import LANGUAGES, PageWords, page_words, words_for

SCRIPTS = (
    "data",
    "elements",
    "lists",
    "topics",
    "stories",
    "affairs",
    "sections",
    "outlets",
    "terms",
    "query",
    "spellings",
    "offers",
    "search",
    "watch",
    "steering",
    "map",
    "router",
)
STYLES = ("base", "front", "pages", "print")
POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; font-src data:; img-src data:; base-uri 'none'; form-action 'none'"
)
_WHOLE_PAGE = b"""%b<script type="application/json" id="data">%b</script>
<script type="application/octet-stream" id="texts">%b</script>
<script type="module">%b</script>
</body>
</html>"""
_FOLDER = files("khabar.report")

templates = Environment(
    loader=PackageLoader("khabar.report"),
    autoescape=select_autoescape(),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    optimized=False,  # the optimiser takes longer than a template takes to run
)
templates.filters["direction"] = direction
templates.filters["section_id"] = section_id
templates.globals["percent"] = lambda share: f"{100 * share:.1f}" if 0 < share < 0.095 else f"{100 * share:.0f}"


@dataclass(frozen=True)
class Frame:
    """What surrounds the news in a page, whether that is a file or is served.

    Attributes:
        say: The page's own words, in the language that it opens in.
        offered: Those of each language that it can switch to.
        masthead: The user's own title and logo.
        tabs: The names of the pages in its navigation.
        scripts: Scripts to run after the report's own.
        styles: Styles to follow the report's own.
        phrases: Further tables of the page's own words, each by language.
        permissions: What to add to the content policy.
    """

    say: PageWords
    offered: list[PageWords]
    masthead: Masthead
    tabs: list[str]
    scripts: Sequence[str] = ()
    styles: Sequence[str] = ()
    phrases: Sequence[dict] = ()
    permissions: str = ""

    def render(
        self, data: dict, contents: Contents | None = None, texts: bytes = b"", match: tuple[str, str] | None = None
    ) -> bytes:
        """Draw the page with this `data` for its scripts, a front page from any `contents`, and any packed `texts`."""
        words = {one.language: dict(one.phrases) for one in self.offered}
        for table in self.phrases:
            words = {language: phrases | table[language] for language, phrases in words.items()}
        data = data | {"words": words, "search_rules": browser_rules(), "right_to_left": RIGHT_TO_LEFT}
        script = _joined("scripts/{}.js", SCRIPTS, self.scripts)
        script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
        opening = templates.get_template("report.html").render(
            **vars(self),
            contents=contents,
            front=contents and FrontPage(contents),
            article_at=contents and _addresses_in(contents),
            match=match,
            policy=f"{POLICY}; script-src 'sha256-{script_hash}'{self.permissions}",
            font_faces=urdu_font_faces() if "ur" in words else "",
            style=_joined("styles/{}.css", STYLES, self.styles),
        )
        # The data and the texts are most of the page, so they never become part of a string, which is twice as wide.
        return _WHOLE_PAGE % (opening.encode(), _as_json(data), texts or _packed(pl.DataFrame()), script.encode())


def render_report(contents: Contents, aliases: Aliases, language: str | None, match: str | None = None) -> bytes:
    """Draw the report as HTML in UTF-8. Its front page needs no script.

    Args:
        contents: What to show.
        aliases: The spellings that its search takes as one term.
        language: The language of the page's own words. Without it, the articles' commonest is tried.
        match: The words that the edition was narrowed to, if any.
    """
    with ThreadPoolExecutor(2) as background:  # these steps need little of Python, and the rest need much
        watching = background.submit(_watch_pages, contents)
        articles = contents.selection.articles
        points = background.submit(lambda: contents.selection.map_points)
        texts = background.submit(_packed, articles.select("body"))
        tables = ScriptData(contents, contents.usable["source"].drop_nulls().unique(maintain_order=True))
        data = _script_data(tables, aliases)
    data |= map_data(articles["position"].head(len(points.result())), points.result())
    say = words_for(language, contents.languages)
    shown_languages = {say.language} | _languages_in(contents)
    if watched := watching.result():
        data |= tables.watched(watched)
        data |= tables.naming_stories(watched.stories)
        data |= tables.naming_sentences(watched.sentences)
        shown_languages |= set(watched.names["display_language"])
    offered = [page_words(code) for code in LANGUAGES if "ur" in shown_languages or code != "ur"]
    frame = Frame(say, offered, contents.edition.masthead, tabs_of(contents, has_watched=bool(watched)))
    matched = (match, display_languages([match], contents.languages)[0]) if match else None
    return frame.render(data, contents, texts.result(), matched)


def render_front(contents: Contents, say: PageWords) -> str:
    """Draw only the masthead's counts and the front page, for a server's page to put in place."""
    template = templates.get_template("served_front.html")
    return template.render(contents=contents, front=FrontPage(contents), say=say, article_at=_addresses_in(contents))


def tabs_of(contents: Contents, has_watched: bool) -> list[str]:
    """Name the pages that have something to show."""
    is_wanted = {
        "watched": has_watched,
        "topics": contents.usable["topic"].count() > 0,
        "outlets": contents.usable["source"].drop_nulls().n_unique() > 1,
        "map": len(contents.usable) > 1,
        "search": True,
    }
    return [name for name, wanted in is_wanted.items() if wanted]


def render_brief(contents: Contents, language: str | None, match: str | None) -> str:
    """Draw the front page as Markdown, short enough to paste into a message. The arguments are `render_report`'s."""
    links = contents.selection.articles["link"]
    text = templates.get_template("brief.md").render(
        contents=contents,
        front=FrontPage(contents),
        say=words_for(language, contents.languages),
        match=match,
        plain=lambda text: plain_markdown(opening_right_to_left(text)),
        link=lambda position: quoted_link(links[position]),
    )
    return text.strip() + "\n"


def _watch_pages(contents: Contents) -> WatchPages | None:
    """Search for the watched names, and give their pages if any is mentioned."""
    if not contents.edition.watch_list.watched:
        return None
    pages = WatchPages(Mentions(contents.edition))
    return pages if len(pages.names) else None


def _languages_in(contents: Contents) -> set[str]:
    """Gather the display languages of the news, and of all that the user typed."""
    articles = contents.selection.articles
    languages = {contents.edition.masthead.language}
    languages |= {*articles["display_language"].unique(), *articles["body_display_language"].unique()}
    languages |= {code for topic in contents.topics.values() for _, code in topic["names"]}
    languages |= {section["names"][0][1] for section in contents.sections.values()}  # a user may name them
    for typed in (contents.editors_summaries, contents.typed_headlines, contents.typed_summaries):
        languages |= {code for _, code in typed.values()}
    return languages


def _script_data(data: ScriptData, aliases: Aliases) -> dict:
    """Gather the tables of the pages of news, and what a search needs where there is no server."""
    contents = data.contents
    selection = contents.selection
    sections = selection.articles["section"].drop_nulls().unique(maintain_order=True)
    names_of_section = section_names(contents.edition)
    return {
        **data.articles(selection.articles, pl.col("section").cast(pl.Enum(sections)).to_physical()),
        **data.stories(selection),
        **data.affairs(contents.affairs),
        **data.groups(),
        **data.subtopics(),
        **data.comparison(),
        "outlets": contents.with_languages(data.outlets.to_list()),
        "aliases": aliases.used_in(selection.articles.select(title="headline", text="body")).keys,
        "section_names": [names_of_section[key] for key in sections],
    }


def _addresses_in(contents: Contents) -> Callable[..., str]:
    """Give the function from an article's position, and perhaps a sentence of it, to its address."""
    rows = dict(contents.selection.articles.select("position", "row").iter_rows())
    return lambda position, sentence=None: article_address(rows[position], sentence)


def _joined(pattern: str, names: Sequence[str], further: Sequence[str]) -> str:
    return "\n".join([*((_FOLDER / pattern.format(name)).read_text("utf-8") for name in names), *further])


def _as_json(data: dict) -> bytes:
    """Write JSON in which no text can end the element that holds it."""
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).encode().replace(b"<", rb"\u003c")


def _packed(texts: pl.DataFrame) -> bytes:
    """Compress the texts, a line for each, since they are most of a page and shrink to a third."""
    packed = BytesIO()
    texts.write_ndjson(packed, compression="gzip", compression_level=3)  # Python's zlib takes twice as long
    return base64.b64encode(packed.getbuffer())
