"""What a user can tell the reader. It imports nothing heavy, so that `--help` stays fast."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any
from zoneinfo import available_timezones

from khabar.errors import InputError

ROLES = ("id", "title", "text", "date", "source", "url")
DATE_ORDERS = ("dmy", "mdy", "ymd")


@dataclass(frozen=True)
class ReadOptions:
    """Whatever is left as None is found from the input."""

    id_column: str | None = None
    title_column: str | None = None
    text_column: str | None = None
    date_column: str | None = None
    source_column: str | None = None
    url_column: str | None = None
    date_order: str | None = None
    timezone: str | None = None
    encoding: str | None = None
    sheet: str | None = None
    lone_text_is_one_article: bool = False
    needs_dates: bool = True
    # An earlier run's `Corpus.date_order`. Unlike `date_order`, it yields to a column that settles its own.
    remembered_date_order: str | None = None
    remembered_columns: Mapping[str, str] = field(default_factory=dict, hash=False)  # used where the input has them
    needs_an_article: bool = True

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> "ReadOptions":
        """From a Python caller's keyword arguments."""
        if unknown := sorted(options.keys() - {known.name for known in fields(cls)}):
            raise InputError(f"There is no option {unknown[0]!r} here: the command's --help lists them.")
        return cls(**options)

    def after(self, columns: Mapping[str, str], date_order: str | None, timezone: str | None) -> "ReadOptions":
        """For a later batch of the same news."""
        remembered: dict[str, Any] = {"remembered_columns": columns, "remembered_date_order": date_order}
        return replace(self, **remembered, timezone=timezone, needs_an_article=False)

    def __post_init__(self) -> None:
        if self.date_order and self.date_order.lower() not in DATE_ORDERS:
            raise InputError(f"Unknown date order {self.date_order!r}: give --date-order {', '.join(DATE_ORDERS)}.")
        if self.timezone is not None and self.timezone not in available_timezones():
            raise InputError(f"Unknown time zone {self.timezone!r}: give --timezone a name such as Asia/Karachi.")

    def named_columns(self) -> dict[str, str]:
        return {role: name for role in ROLES if (name := getattr(self, f"{role}_column")) is not None}
