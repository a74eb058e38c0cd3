"""What feeds and sitemaps point to."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Literal

from lxml import etree

from khabar.corpus.collect.addresses import identity, web_address, written
from khabar.corpus.collect.skips import Skip
from khabar.corpus.readers.documents import Article, entry_article, parse_feed
from khabar.errors import InputError

_CUT_OFF = re.compile(r"(?i)(\.\.\.|…|۔۔۔)\W*$|\[(\.\.\.|…)\]|read (more|the full)|continue reading|مزید پڑھ|تفصیل پڑھ")
_WHOLE_CONTENT, _WHOLE_SUMMARY = 500, 1500  # characters from which a feed's text counts as the article
_NEWS_FIELDS = {"title": "title", "date": "publication_date", "source": "name"}


@dataclass(frozen=True)
class Lead:
    """A link, with what its listing says about it.

    `whole` is an article that needs no fetching. A lead without a `link` is known by its text alone.
    """

    link: str | None
    kind: Literal["typed", "listing", "article", "whole"]
    known: Article = field(default_factory=dict)
    changed: datetime | None = None

    @property
    def is_feed_entry(self) -> bool:
        return "text" in self.known


def moment(text: str | None) -> datetime | None:
    """An ISO date, in UTC."""
    with suppress(ValueError, OverflowError):
        when = datetime.fromisoformat((text or "").strip())
        return when.astimezone(UTC).replace(tzinfo=None) if when.tzinfo else when
    return None


def feed_leads(text: str, url: str) -> list[Lead]:
    try:
        feed = parse_feed(text, url)
    except InputError:
        raise Skip("feed cut short") from None
    articles = [entry_article(entry, feed) for entry in feed.entries]
    titles = {(identity(article["url"] or ""), article["title"]) for article in articles}
    uses = Counter(page for page, _ in titles)
    leads = []
    for entry, article in zip(feed.entries, articles, strict=True):
        link, body = article["url"], article["text"]
        article |= {"date": moment(article["date"]), "url": None}
        with suppress(Skip):
            article["url"] = written(web_address(link, url)) if link else None
        enough = _WHOLE_CONTENT if entry.get("content") else _WHOLE_SUMMARY
        if not link or uses[identity(link)] > 1:  # a live page's entries share one address
            leads.append(Lead(None, "whole", article, article["date"]))
        else:
            is_whole = len(body) >= enough and not _CUT_OFF.search(body[-250:])
            leads.append(Lead(link, "whole" if is_whole else "article", article, article["date"]))
    return leads + [Lead(link.get("href"), "listing") for link in feed.feed.get("links", []) if link.rel == "next"][:1]


def sitemap_leads(text: str) -> list[Lead]:
    """Newest first, so that a bounded run gets the latest news."""
    parser = etree.XMLParser(encoding="utf-8", recover=True, resolve_entities=False, no_network=True)
    root = etree.fromstring(re.sub(r"&(?!#?\w+;|[^<]{0,2000}\]\]>)", "&amp;", text.lstrip()).encode(), parser)
    leads = []
    for entry in root.iterchildren("{*}url", "{*}sitemap"):
        news = {name: entry.findtext(f"{{*}}news//{{*}}{tag}") for name, tag in _NEWS_FIELDS.items()}
        published = moment(news["date"])
        changed = published or moment(entry.findtext("{*}lastmod"))
        if link := entry.findtext("{*}loc"):
            leads.append(
                Lead(link, "article" if entry.tag.endswith("url") else "listing", news | {"date": published}, changed)
            )
    return sorted(leads, key=lambda lead: lead.changed or datetime.min, reverse=True)
