"""What a user can tell the collector. It imports nothing heavy, so that `--help` stays fast."""

from dataclasses import dataclass
from datetime import date

from khabar.errors import InputError

_LEAST = {"max_articles": 1, "max_pages": 1, "delay": 0, "timeout": 0.1, "max_wait": 0}


@dataclass(frozen=True)
class CollectOptions:
    """The options of `collect`, which describes them."""

    max_articles: int = 200
    max_pages: int = 10
    since: date | str | None = None
    delay: float = 1.0
    timeout: float = 30.0
    max_wait: float = 120.0

    def __post_init__(self) -> None:
        for name, least in _LEAST.items():
            most = 10**9 if name in ("max_articles", "max_pages") else 86_400  # the times may be up to a day
            if not least <= getattr(self, name) <= most:
                raise InputError(f"--{name.replace('_', '-')} is out of range: give a number from {least} to {most:,}.")
        try:
            self.is_too_old(date.max)
        except ValueError:
            raise InputError(f"--since {self.since!r} is not a date: write it as 2024-03-31.") from None

    def is_too_old(self, day: date | None) -> bool:
        return bool(self.since and day and day.toordinal() < date.fromisoformat(str(self.since)[:10]).toordinal())
