"""What a fetched page is, and what it holds. Its content counts for more than its address or declared type."""

import re
from collections import defaultdict
from contextlib import suppress
from datetime import datetime
from urllib.parse import urlsplit

import polars as pl
from lxml.html import HtmlElement
from trafilatura import load_html

from khabar.corpus.collect.addresses import identity, site_of, web_address, without_secrets
from khabar.corpus.collect.leads import Lead, feed_leads, parse_iso_date, sitemap_leads
from khabar.corpus.collect.skips import NO_TEXT, NOT_A_PAGE, Skip
from khabar.corpus.collect.transport import Reply
from khabar.corpus.collect.tuning import TUNING
from khabar.corpus.decoding import decode_page
from khabar.corpus.fields.dates import DateReader
from khabar.corpus.options import ReadOptions
from khabar.corpus.readers.web import page_article
from khabar.corpus.table import Article
from khabar.errors import InputError

_ROOT = re.compile(r"<(?![?!])(?:\w+:)?(\w+)")
_PUBLISHED = "//meta[@property='article:published_time' or @itemprop='datePublished']/@content"
_NEEDS_SCRIPT = re.compile(r"(?i)(enable|requires?|turn on) javascript|javascript (is|must be) \w+d\b")

_HEADINGS = ("h1", "h2", "h3", "h4", "h5")
_BOILERPLATE_CLASS = re.compile(
    r"(?i)(^|\s)((site|main|top)[-_])?(nav|navbar|menu|sidebar|footer|breadcrumbs?|related)(\s|$)"
)
_NOT_ARTICLE = re.compile(
    r"(?i)/(tags?|authors?|search|login|subscribe|about|contact|privacy|terms)(-us|-policy)?(/|\.\w+$|$)"
    r"|/page/\d+/?$|\.(jpe?g|png|gif|webp|svg|pdf|mp[34]|zip|css|js)$"
)
_ARTICLE_PATH = re.compile(r"\d{5,}|/\d{4}/\d\d?/.*[^\d/]|([^/-]+-){3}")
_NEXT = re.compile(
    r"(?i)\W*((next|older)( (page|posts|entries|stories|articles))?|(load )?more( (news|stories))?"
    r"|اگل[اے]( صفح[ہے])?|آگے|(مزید|پرانی) خبریں|التالی|अगला|下一页|weiter|suivant|siguiente)\W*|[»›→>]"
)
_PAGE_NUMBER = re.compile(r"(?i)(?:\bpaged?[-=/_]?|\bpg=|/index_)(\d{1,6})")


def read_reply(reply: Reply, lead: Lead) -> Article | list[Lead]:
    """Give a page's article, or the leads of a feed, a sitemap or a section page."""
    text = decode_page(reply.body, reply.headers.get("Content-Type", ""))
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
    links = _links_within_site(tree, reply.url)
    cards = _cards(links)
    if lead.kind == "listing" or (not lead.known.get("title") and _is_section(tree, article["text"], cards)):
        return _section_leads(tree, reply.url, links, cards, lead)
    body = article["text"]
    if len(body) < TUNING.least_text or (len(body) < TUNING.sure_prose and _NEEDS_SCRIPT.search(body)):
        feeds = [target for link, target in links.items() if re.search("rss|atom", link.get("type", ""))]
        if feeds and lead.kind == "typed" and not tree.xpath(_PUBLISHED):
            return [Lead(feeds[0], "listing")]
        raise Skip(NO_TEXT)
    return _completed(article, tree, reply.url, lead.known)


def _is_section(tree: HtmlElement, text: str, cards: dict[str, str]) -> bool:
    """Know a section page by how little it says outside the cards of its articles."""
    if not cards or len(tree.xpath(_PUBLISHED)) == 1:
        return False
    announced = re.sub(r"\W", "", "".join(cards.values()))
    for card in sorted(cards.values(), key=len, reverse=True)[:500]:  # a list may be extracted as one line
        text = text.replace(card, "\n")
    lines = (re.sub(r"\W", "", line) for line in text.split("\n", 2000))
    prose = sum(len(line) for line in lines if len(line) > 40 and line not in announced)
    if tree.xpath("//meta[@property='og:type'][@content='article']"):
        return prose < TUNING.least_prose
    return prose < min(max(TUNING.least_prose, len(announced) // 2), TUNING.sure_prose)


def _section_leads(
    tree: HtmlElement, url: str, links: dict[HtmlElement, str], cards: dict[str, str], lead: Lead
) -> list[Lead]:
    """List a section's articles, and then its next page."""
    names = [_text_of(heading) for heading in tree.xpath("//h1[not(.//a)]") if not _is_boilerplate(heading)]
    is_named = names and lead.kind == "typed" and urlsplit(url).path != "/" and not re.search(r"\d", names[0])
    known = {"section": names[0] if is_named else lead.known.get("section")}
    following = _next_page(links, url)
    leads = [Lead(target, "article", known) for target in cards if target != following]
    return [*leads, Lead(following, "listing", known)] if following else leads


def _completed(article: Article, tree: HtmlElement, url: str, known: Article) -> Article:
    """Fill the article's fields from the best source. A listing knows the title and date, and the page its outlet."""
    outlet = tree.xpath("string(//meta[@property='og:site_name']/@content)").strip()
    return {
        "title": known.get("title") or article["title"],
        "text": max(article["text"], known.get("text", ""), key=len),
        "date": known.get("date") or _date(tree, article),
        "source": outlet or known.get("source") or article["source"] or site_of(url),
        "category": known.get("category") or article["category"] or known.get("section"),
        "url": without_secrets(url),
    }


def _date(tree: HtmlElement, article: Article) -> datetime | None:
    """Take the date that the page states for machines, or else the first that it shows."""
    scripts = " ".join(tree.xpath("//script[@type='application/ld+json']/text()"))
    stated = [*tree.xpath(_PUBLISHED), *re.findall(r'"datePublished"\s*:\s*"([^"]+)', scripts), article["date"]]
    if when := next(filter(None, map(parse_iso_date, stated)), None):
        return when
    # trafilatura does not know Urdu months, and the reader of tables does.
    elements = tree.xpath("//time | //*[contains(@class, 'date')]")
    shown = [_text_of(element) for element in elements if not _is_boilerplate(element)]
    with suppress(InputError):
        return DateReader("", ReadOptions(), list).read(pl.Series(shown[:1], dtype=pl.String)).first()  # type: ignore[return-value]
    return None


def _text_of(element: HtmlElement) -> str:
    return " ".join(element.text_content().split())


def _is_boilerplate(element: HtmlElement) -> bool:
    """Tell whether an element is in a menu, a side bar, or the site's header or footer (not an article's)."""
    around = [part for part in (element, *element.iterancestors()) if part.tag not in ("body", "html")]
    tags = {part.tag for part in around}
    if tags & {"nav", "aside"} or (tags & {"header", "footer"} and not tags & {"article", "main", "li"}):
        return True
    return any(_BOILERPLATE_CLASS.search(f"{part.get('class', '')} {part.get('id', '')}") for part in around)


def _links_within_site(tree: HtmlElement, url: str) -> dict[HtmlElement, str]:
    """Map each link to another page of the same site to its full address."""
    base = url
    links = {}
    with suppress(Skip):
        base = web_address(tree.xpath("string(//base/@href)"), url)
    site = site_of(url)
    page = identity(url)
    for anchor in tree.xpath("//a[@href] | //link[@href]"):
        with suppress(Skip):
            target = web_address(anchor.get("href"), base)
            if f".{site_of(target)}".endswith(f".{site}") and identity(target) != page:
                links[anchor] = target
    return links


def _cards(links: dict[HtmlElement, str]) -> dict[str, str]:
    """Map each article's address to the text of the card that announces it: its headline and any teaser."""
    targets = {anchor: target for anchor, target in links.items() if _is_headline(anchor, target)}
    targets_inside = defaultdict(set)
    for anchor, target in targets.items():
        for ancestor in anchor.iterancestors():
            targets_inside[ancestor].add(target)
    cards: dict[str, str] = {}
    for anchor, target in targets.items():
        card = anchor
        for wider in anchor.iterancestors():
            is_large = len(targets_inside[wider]) > 1 or (wider.tag != "article" and len(_text_of(wider)) > TUNING.card)
            if is_large or wider.xpath(".//h1[not(.//a)]"):
                break
            card = wider
        teaser = card.xpath("following-sibling::*[1][self::p]") if card.tag in _HEADINGS else []
        cards[target] = max(cards.get(target, ""), " ".join(map(_text_of, [card, *teaser])), key=len)
    return cards


def _next_page(links: dict[HtmlElement, str], url: str) -> str | None:
    """Find the link with the surest sign of leading to the next page."""
    number = int(match[1]) if (match := _PAGE_NUMBER.search(url)) else 1

    def signs(anchor: HtmlElement) -> tuple[bool, ...]:
        numbered = _PAGE_NUMBER.search(links[anchor])
        labels = (_text_of(anchor).replace("ي", "ی"), anchor.get("aria-label", ""))
        return (
            "next" in anchor.get("rel", "").lower().split(),
            bool(numbered and int(numbered[1]) == number + 1),
            any(_NEXT.fullmatch(label[:60]) for label in labels),
            "next" in f"{anchor.get('class', '')} {anchor.getparent().get('class', '')}".split(),
            labels[0].isdecimal() and len(labels[0]) < 7 and int(labels[0]) == number + 1,
        )

    best = max(links, key=signs, default=None)
    return links[best] if best is not None and any(signs(best)) else None


def _is_headline(anchor: HtmlElement, target: str) -> bool:
    path = urlsplit(target).path
    label = _text_of(anchor)
    parent = anchor.getparent()
    if anchor.tag != "a" or _NOT_ARTICLE.search(path) or _NEXT.fullmatch(label[:60]) or _is_boilerplate(anchor):
        return False
    if parent.tag == "p" and len(_text_of(parent)) > 2 * len(label) + 40:  # a link within a sentence
        return False
    is_heading = parent.tag in _HEADINGS or any(child.tag in _HEADINGS for child in anchor.iter())
    unspaced = len(label) >= 8 and re.search(r"[\u0e00-\u0e7f\u3040-\u9fff]", label)
    return bool(len(label.split()) >= (2 if is_heading else 4) or unspaced or _ARTICLE_PATH.search(path))
