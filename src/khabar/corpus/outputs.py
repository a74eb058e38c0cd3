"""How khabar knows its own outputs when it meets them again."""

from collections.abc import Sequence

_RESULTS = ({"topic", "topic_name"}, {"story", "copy_of"}, {"summary", "reason"})
_COLLECTED = {"title", "text", "date", "source", "category", "url"}


def is_result(names: Sequence[str | None]) -> bool:
    """Tell whether these are the columns of a table of topics, stories or summaries."""
    return list(names[:1]) == ["id"] and any(results <= set(names) for results in _RESULTS)


def is_collected(names: Sequence[str | None]) -> bool:
    return set(names) >= _COLLECTED
