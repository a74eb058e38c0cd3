"""The choice of a bulletin's stories, and their order."""

from dataclasses import dataclass, field, replace

import polars as pl

from khabar.editions.bulletin import PINNED, Block, Bulletin, Item, Picks, Text
from khabar.editions.edition import Edition, beside
from khabar.editions.fresh import DEVELOPED, LATE, NEW, REPEATED, STANDING, Fresh, News, sort_news
from khabar.editions.items import as_texts, make_items
from khabar.editions.prominence import leading_first, prominence
from khabar.editions.story_edits import pinned_stories
from khabar.editions.trends import Trends
from khabar.editions.tuning import TUNING
from khabar.editions.watched import watched_names
from khabar.section_model.find import main_sections
from khabar.section_model.iptc import LANGUAGES, OTHER
from khabar.story_model.table import scores_favouring
from khabar.text.languages.naming import BETWEEN_LANGUAGES

_IS_NEWS = ~pl.col("kind").is_in([REPEATED, LATE])
_MATTER = pl.coalesce("affair", -1 - pl.col("story"))  # a story's affair, or else the story by itself
_MATTER_SIZE = pl.len().over(_MATTER)


@dataclass(frozen=True)
class Order:
    """What a bulletin is to be like. `Bulletin` explains the attributes that it shares."""

    identity: str
    timezone: str
    language: str | None = None
    match: str | None = None
    per_section: int | None = None
    picks: Picks = field(default_factory=Picks)


def compose(edition: Edition, fresh: Fresh | None, order: Order) -> Bulletin:
    """Make a bulletin of what is new in the `fresh` articles or, without them, of the whole edition."""
    pinned = pinned_stories(edition.story_edits)
    picks = order.picks
    language = order.language or edition.languages[0]
    articles = edition.articles.filter(~pl.col("story").is_in(list(picks.hidden)))
    articles = articles.with_columns(scores_favouring(language, edition.analyser.languages), affair_size=_MATTER_SIZE)
    edition = replace(edition, articles=articles)
    news = sort_news(edition, fresh, also=[*pinned, *(picks.ticked or ())])
    stories = _ranked(news)
    per_section = order.per_section or _usual_per_section(stories)
    stories = _placed(stories, _is_told(order, per_section, pinned), pinned)
    is_within_reach = pl.int_range(pl.len()).over("part", "block") < TUNING.listed_stories
    items = make_items(news, stories.filter(pl.col("is_told") | is_within_reach))
    names = _block_names(news.edition)
    told = stories.filter("is_told")
    untold = stories.filter(~pl.col("is_told"))
    reports = news.edition.articles.filter("is_new")
    # An old report that came late, or an old story that was pinned, does not date the bulletin.
    dating = stories.filter(pl.col("kind") != LATE, (pl.col("kind") != STANDING) | (fresh is None))
    return Bulletin(
        masthead=edition.masthead,
        identity=order.identity,
        language=language,
        timezone=order.timezone,
        is_new=fresh is not None,
        match=as_texts([order.match], edition.languages)[0] if order.match else None,
        days=Trends.of(reports.filter(~pl.col("is_late")).join(dating, on="story", how="semi")).days,
        articles=len(reports),
        per_section=per_section if picks.ticked is None else None,
        watched=watched_names(edition, fresh),
        told=_parts(told, (PINNED, NEW, DEVELOPED, STANDING), items, names),
        listed=_blocks(untold.filter(_IS_NEWS), items, names),
        left_out={kind: blocks[0] for kind, blocks in _parts(untold, (REPEATED, LATE), items, names).items()},
    )


def _ranked(news: News) -> pl.DataFrame:
    """List each `story` with its `kind` and its `block`, the most prominent first.

    Most of a day's stories have one report each. Of those, the one whose affair has more new reports leads, then
    the one in the bigger affair, and then the later.
    """
    articles = news.edition.articles
    articles = articles.with_columns(affair_news=pl.sum("is_new").over(_MATTER))
    facts = articles.group_by("story").agg(pl.max("affair", "affair_news", "affair_size", "date", "topic"))
    stories = beside(news.kinds, "story", facts, main_sections(articles, "story"))
    stories = stories.with_columns(block=pl.coalesce("section", pl.col("topic").cast(pl.String), pl.lit(OTHER)))
    stories = stories.sort("affair_news", "affair_size", "date", -pl.col("story"), descending=True, nulls_last=True)
    return leading_first(stories, prominence(articles.filter("is_new")))


def _usual_per_section(stories: pl.DataFrame) -> int:
    """Find how many stories a section it takes to fill a bulletin, which is more in a digest of sport alone."""
    places = stories.filter(_IS_NEWS).select(place=pl.int_range(1, pl.len() + 1).over("block"))["place"]
    return max([TUNING.section_stories, *places.sort().head(TUNING.most_stories)])


def _is_told(order: Order, per_section: int, pinned: list[int]) -> pl.Expr:
    is_pinned = pl.col("story").is_in(pinned)
    if order.picks.ticked is not None:
        return is_pinned | pl.col("story").is_in(list(order.picks.ticked))
    is_candidate = _IS_NEWS & ~is_pinned
    has_room = is_candidate & (is_candidate.cum_sum().over("block") <= per_section)
    if order.per_section is None:
        has_room &= has_room.cum_sum() <= TUNING.most_stories
    return is_pinned | has_room


def _placed(stories: pl.DataFrame, is_told: pl.Expr, pinned: list[int]) -> pl.DataFrame:
    """Give each story its `part` of the bulletin, and the number of `words` to tell it in, if it `is_told`."""
    places = {story: place for place, story in enumerate(pinned)}
    stories = stories.with_columns(is_told=is_told, pin=pl.col("story").replace_strict(places, default=None))
    stories = stories.sort("pin", nulls_last=True, maintain_order=True)
    is_pinned = pl.col("pin").is_not_null()
    part = pl.when(is_pinned).then(pl.lit(PINNED)).when(pl.col("is_told") & ~_IS_NEWS).then(pl.lit(STANDING))
    is_leading = pl.col("is_told").cum_sum() <= TUNING.leading_stories
    words = pl.when(is_leading).then(TUNING.leading_words).otherwise(TUNING.story_words)
    stories = stories.with_columns(part=part.otherwise("kind"), words=pl.when("is_told").then(words))
    return stories.with_columns(block=pl.when(~pl.col("part").is_in([PINNED, REPEATED, LATE])).then("block"))


def _parts(
    stories: pl.DataFrame, parts: tuple[str, ...], items: dict[int, Item], names: dict[str, list[Text]]
) -> dict[str, list[Block]]:
    return {part: blocks for part in parts if (blocks := _blocks(stories.filter(part=part), items, names))}


def _blocks(stories: pl.DataFrame, items: dict[int, Item], names: dict[str, list[Text]]) -> list[Block]:
    """Group stories by block. The block with the most prominent story comes first, and that of leftovers last.

    Within a block, the stories of an affair stand together.
    """
    stories = stories.with_row_index("place")
    first_of_affair = pl.min("place").over("block", _MATTER)
    stories = stories.sort(pl.when(pl.col("block").is_null()).then("place").otherwise(first_of_affair), "place")
    groups = stories.group_by("block", maintain_order=True).agg("story")
    groups = groups.sort(pl.col("block") == OTHER, maintain_order=True)
    blocks = []
    for key, members in groups.rows():
        blocks.append(Block(names.get(key, []), [items[story] for story in members if story in items], len(members)))
    return blocks


def _block_names(edition: Edition) -> dict[str, list[Text]]:
    topics = edition.topic_catalogue.select("topic", "name")
    names = {str(topic): name.split(BETWEEN_LANGUAGES) for topic, name in topics.rows()}
    for section in edition.section_catalogue.rows(named=True):
        names[section["section"]] = [section[f"name_{language}"] for language in LANGUAGES]
    return {key: as_texts(wordings, edition.analyser.languages) for key, wordings in names.items()}
