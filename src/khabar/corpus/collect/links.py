"""The links of a page that lead to articles, and the one that leads to its next page."""

import re
from collections import defaultdict
from contextlib import suppress
from urllib.parse import urlsplit

from lxml.html import HtmlElement

from khabar.corpus.collect.addresses import identity, site_of, web_address
from khabar.corpus.collect.skips import Skip

_HEADINGS = ("h1", "h2", "h3", "h4", "h5")
_FURNITURE = re.compile(r"(?i)(^|\s)((site|main|top)[-_])?(nav|navbar|menu|sidebar|footer|breadcrumbs?|related)(\s|$)")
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
_CARD_CHARACTERS = 700


def words(element: HtmlElement) -> str:
    return " ".join(element.text_content().split())


def is_boilerplate(element: HtmlElement) -> bool:
    """Inside a menu, a side bar, or the header or footer of the site and not of an article."""
    around = [part for part in (element, *element.iterancestors()) if part.tag not in ("body", "html")]
    tags = {part.tag for part in around}
    if tags & {"nav", "aside"} or (tags & {"header", "footer"} and not tags & {"article", "main", "li"}):
        return True
    return any(_FURNITURE.search(f"{part.get('class', '')} {part.get('id', '')}") for part in around)


def own_links(tree: HtmlElement, url: str) -> dict[HtmlElement, str]:
    """Each link to another page of the same site, with its full address."""
    base, links = url, {}
    with suppress(Skip):
        base = web_address(tree.xpath("string(//base/@href)"), url)
    site, page = site_of(url), identity(url)
    for anchor in tree.xpath("//a[@href] | //link[@href]"):
        with suppress(Skip):
            target = web_address(anchor.get("href"), base)
            if f".{site_of(target)}".endswith(f".{site}") and identity(target) != page:
                links[anchor] = target
    return links


def headlines(links: dict[HtmlElement, str]) -> dict[str, str]:
    """Each article's address, with the text of the card that announces it."""
    found = {anchor: target for anchor, target in links.items() if _is_headline(anchor, target)}
    inside = defaultdict(set)
    for anchor, target in found.items():
        for ancestor in anchor.iterancestors():
            inside[ancestor].add(target)
    cards: dict[str, str] = {}
    for anchor, target in found.items():
        card = anchor
        for wider in anchor.iterancestors():
            is_large = len(inside[wider]) > 1 or (wider.tag != "article" and len(words(wider)) > _CARD_CHARACTERS)
            if is_large or wider.xpath(".//h1[not(.//a)]"):
                break
            card = wider
        teaser = card.xpath("following-sibling::*[1][self::p]") if card.tag in _HEADINGS else []
        cards[target] = max(cards.get(target, ""), " ".join(map(words, [card, *teaser])), key=len)
    return cards


def next_page(links: dict[HtmlElement, str], url: str) -> str | None:
    number = int(match[1]) if (match := _PAGE_NUMBER.search(url)) else 1

    def signs(anchor: HtmlElement) -> tuple[bool, ...]:
        numbered = _PAGE_NUMBER.search(links[anchor])
        labels = (words(anchor).replace("ي", "ی"), anchor.get("aria-label", ""))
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
    path, label, parent = urlsplit(target).path, words(anchor), anchor.getparent()
    if anchor.tag != "a" or _NOT_ARTICLE.search(path) or _NEXT.fullmatch(label[:60]) or is_boilerplate(anchor):
        return False
    if parent.tag == "p" and len(words(parent)) > 2 * len(label) + 40:  # a link within a sentence
        return False
    is_heading = parent.tag in _HEADINGS or any(child.tag in _HEADINGS for child in anchor.iter())
    unspaced = len(label) >= 8 and re.search(r"[\u0e00-\u0e7f\u3040-\u9fff]", label)
    return bool(len(label.split()) >= (2 if is_heading else 4) or unspaced or _ARTICLE_PATH.search(path))
