"""What a user can tell the collector. It imports nothing heavy, so that `--help` stays fast."""

from dataclasses import dataclass
from datetime import date

from khabar.errors import InputError

_DAY = 86_400


@dataclass(frozen=True)
class CollectOptions:
    """The two counts hold for each typed address. Times are in seconds."""

    max_articles: int = 200
    max_pages: int = 10
    since: date | str | None = None
    delay: float = 1.0
    timeout: float = 30.0
    max_wait: float = 120.0

    def __post_init__(self) -> None:
        counts = {"max_articles": (1, 10**9), "max_pages": (1, 10**9)}
        for name, (least, most) in (
            counts | {"delay": (0, _DAY), "timeout": (0.1, _DAY), "max_wait": (0, _DAY)}
        ).items():
            if not least <= getattr(self, name) <= most:
                raise InputError(f"--{name.replace('_', '-')} is out of range: give a number from {least} to {most:,}.")
        try:
            self.is_too_old(date.max)
        except ValueError:
            raise InputError(f"--since {self.since!r} is not a date: write it as 2024-03-31.") from None

    def is_too_old(self, day: date | None) -> bool:
        return bool(self.since and day and day.toordinal() < date.fromisoformat(str(self.since)[:10]).toordinal())
