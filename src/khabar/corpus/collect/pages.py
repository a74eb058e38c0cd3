"""What a fetched page is, and what it holds. Its content counts for more than its address or declared type."""

import re
from contextlib import suppress
from datetime import datetime
from urllib.parse import urlsplit

import polars as pl
from lxml.html import HtmlElement
from trafilatura import load_html

from khabar.corpus.collect.addresses import site_of, written
from khabar.corpus.collect.charsets import page_text
from khabar.corpus.collect.leads import Lead, feed_leads, moment, sitemap_leads
from khabar.corpus.collect.links import headlines, is_boilerplate, next_page, own_links, words
from khabar.corpus.collect.skips import NO_TEXT, NOT_A_PAGE, Skip
from khabar.corpus.collect.transport import Reply
from khabar.corpus.fields.dates import DateReader
from khabar.corpus.options import ReadOptions
from khabar.corpus.readers.documents import Article, page_article
from khabar.errors import InputError

_ROOT = re.compile(r"<(?![?!])(?:\w+:)?(\w+)")
_PUBLISHED = "//meta[@property='article:published_time' or @itemprop='datePublished']/@content"
_NEEDS_SCRIPT = re.compile(r"(?i)(enable|requires?|turn on) javascript|javascript (is|must be) \w+d\b")
_LEAST_TEXT, _LEAST_PROSE, _SURE_PROSE = 50, 120, 600  # characters


def read_reply(reply: Reply, lead: Lead) -> Article | list[Lead]:
    text = page_text(reply.body, reply.headers.get("Content-Type", ""))
    root = _ROOT.search(re.sub(r"(?s)<!--.*?-->", "", text[:8000]))
    kind = root[1].lower() if root else None
    if kind in ("urlset", "sitemapindex"):
        return sitemap_leads(text)
    if kind in ("rss", "feed", "rdf"):
        return feed_leads(text, reply.url)
    if re.match(r"\s*https?://\S+\s*(\n|$)", text):
        return [Lead(link, "article") for link in text.split()]
    if "\0" in text[:1000] or text.lstrip().startswith(("{", "[")) or (tree := load_html(text)) is None:
        raise Skip(NOT_A_PAGE)
    article = {"text": ""} if lead.kind == "listing" else page_article(text)
    links = own_links(tree, reply.url)
    cards = headlines(links)
    if lead.kind == "listing" or (not lead.known.get("title") and _is_section(tree, article["text"], cards)):
        return _section_leads(tree, reply.url, links, cards, lead)
    if len(body := article["text"]) < _LEAST_TEXT or (len(body) < _SURE_PROSE and _NEEDS_SCRIPT.search(body)):
        feeds = [target for link, target in links.items() if re.search("rss|atom", link.get("type", ""))]
        if feeds and lead.kind == "typed" and not tree.xpath(_PUBLISHED):
            return [Lead(feeds[0], "listing")]
        raise Skip(NO_TEXT)
    return _completed(article, tree, reply.url, lead.known)


def _is_section(tree: HtmlElement, text: str, cards: dict[str, str]) -> bool:
    """A section has little to say outside the cards of its articles."""
    if not cards or len(tree.xpath(_PUBLISHED)) == 1:
        return False
    announced = re.sub(r"\W", "", "".join(cards.values()))
    for card in sorted(cards.values(), key=len, reverse=True)[:500]:  # a list may be extracted as one line
        text = text.replace(card, "\n")
    lines = (re.sub(r"\W", "", line) for line in text.split("\n", 2000))
    prose = sum(len(line) for line in lines if len(line) > 40 and line not in announced)
    says_article = tree.xpath("//meta[@property='og:type'][@content='article']")
    return prose < (_LEAST_PROSE if says_article else min(max(_LEAST_PROSE, len(announced) // 2), _SURE_PROSE))


def _section_leads(
    tree: HtmlElement, url: str, links: dict[HtmlElement, str], cards: dict[str, str], lead: Lead
) -> list[Lead]:
    names = [words(heading) for heading in tree.xpath("//h1[not(.//a)]") if not is_boilerplate(heading)]
    is_named = names and lead.kind == "typed" and urlsplit(url).path != "/" and not re.search(r"\d", names[0])
    known = {"section": names[0] if is_named else lead.known.get("section")}
    following = next_page(links, url)
    leads = [Lead(target, "article", known) for target in cards if target != following]
    return [*leads, Lead(following, "listing", known)] if following else leads


def _completed(article: Article, tree: HtmlElement, url: str, known: Article) -> Article:
    """A listing knows the title and date best, and the page its outlet."""
    outlet = tree.xpath("string(//meta[@property='og:site_name']/@content)").strip()
    return {
        "title": known.get("title") or article["title"],
        "text": max(article["text"], known.get("text", ""), key=len),
        "date": known.get("date") or _date(tree, article),
        "source": outlet or known.get("source") or article["source"] or site_of(url),
        "category": known.get("category") or article["category"] or known.get("section"),
        "url": written(url),
    }


def _date(tree: HtmlElement, article: Article) -> datetime | None:
    scripts = " ".join(tree.xpath("//script[@type='application/ld+json']/text()"))
    stated = [*tree.xpath(_PUBLISHED), *re.findall(r'"datePublished"\s*:\s*"([^"]+)', scripts), article["date"]]
    if when := next(filter(None, map(moment, stated)), None):
        return when
    # trafilatura does not know Urdu months, and the reader of tables does.
    shown = [words(part) for part in tree.xpath("//time | //*[contains(@class, 'date')]") if not is_boilerplate(part)]
    with suppress(InputError):
        return DateReader("", ReadOptions(), list).read(pl.Series(shown[:1], dtype=pl.String)).first()  # type: ignore[return-value]
    return None
