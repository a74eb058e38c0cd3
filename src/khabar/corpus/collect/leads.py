"""What feeds and sitemaps point to."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from lxml import etree

from khabar.corpus.collect.addresses import identity, web_address, without_secrets
from khabar.corpus.collect.skips import Skip
from khabar.corpus.collect.tuning import TUNING
from khabar.corpus.fields.dates import naive_utc
from khabar.corpus.readers.web import entry_article, parse_feed
from khabar.corpus.table import Article
from khabar.errors import InputError

_CUT_OFF = re.compile(r"(?i)(\.\.\.|…|۔۔۔)\W*$|\[(\.\.\.|…)\]|read (more|the full)|continue reading|مزید پڑھ|تفصیل پڑھ")
_NEWS_FIELDS = {"title": "title", "date": "publication_date", "source": "name"}


@dataclass(frozen=True)
class Lead:
    """A link, with what its listing says about it.

    Attributes:
        link: The address, or None for an entry that is known by its text alone.
        kind: "typed" by the user, a "listing" of more links, an "article" to fetch, or a "whole" one that needs no
            fetching.
        known: The article's fields, as far as the listing gives them.
        changed: When the listing says that the page last changed.
    """

    link: str | None
    kind: Literal["typed", "listing", "article", "whole"]
    known: Article = field(default_factory=dict)
    changed: datetime | None = None

    @property
    def is_feed_entry(self) -> bool:
        return "text" in self.known


def parse_iso_date(text: str | None) -> datetime | None:
    """Parse an ISO date into UTC, or give None."""
    with suppress(ValueError, OverflowError):
        return naive_utc(datetime.fromisoformat((text or "").strip()))
    return None


def feed_leads(text: str, url: str) -> list[Lead]:
    """List a feed's entries, and then its next page."""
    try:
        feed = parse_feed(text, url)
    except InputError:
        raise Skip("feed cut short") from None
    articles = [entry_article(entry, feed) for entry in feed.entries]
    titles = {(identity(article["url"] or ""), article["title"]) for article in articles}
    titles_at = Counter(page for page, _ in titles)
    leads = []
    for entry, article in zip(feed.entries, articles, strict=True):
        link = article["url"]
        article |= {"date": parse_iso_date(article["date"]), "url": None}
        with suppress(Skip):
            article["url"] = without_secrets(web_address(link, url)) if link else None
        enough = TUNING.whole_content if entry.get("content") else TUNING.whole_summary
        if not link or titles_at[identity(link)] > 1:  # a live page's entries share one address
            leads.append(Lead(None, "whole", article, article["date"]))
        else:
            is_whole = len(article["text"]) >= enough and not _CUT_OFF.search(article["text"][-250:])
            leads.append(Lead(link, "whole" if is_whole else "article", article, article["date"]))
    return leads + [Lead(link.get("href"), "listing") for link in feed.feed.get("links", []) if link.rel == "next"][:1]


def sitemap_leads(text: str) -> list[Lead]:
    """List a sitemap's pages with the newest first, so that a bounded run gets the latest news."""
    parser = etree.XMLParser(encoding="utf-8", recover=True, resolve_entities=False, no_network=True)
    root = etree.fromstring(re.sub(r"&(?!#?\w+;|[^<]{0,2000}\]\]>)", "&amp;", text.lstrip()).encode(), parser)
    leads = []
    for entry in root.iterchildren("{*}url", "{*}sitemap"):
        news = {name: entry.findtext(f"{{*}}news//{{*}}{tag}") for name, tag in _NEWS_FIELDS.items()}
        published = parse_iso_date(news["date"])
        changed = published or parse_iso_date(entry.findtext("{*}lastmod"))
        if link := entry.findtext("{*}loc"):
            known = news | {"date": published}
            leads.append(Lead(link, "article" if entry.tag.endswith("url") else "listing", known, changed))
    return sorted(leads, key=lambda lead: lead.changed or datetime.min, reverse=True)
