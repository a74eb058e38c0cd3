"""Failures that a user can act on. Each message is one line: the cause, then the way out."""


class KhabarError(Exception):
    """The base of every error that khabar raises on purpose."""


class InputError(KhabarError, ValueError):
    """The articles or the options cannot be used as given."""


class NoRows(InputError):
    """The input is a table with nothing in it."""


class NoUsableArticle(InputError):
    def __init__(self, message: str, rows: int = 0) -> None:
        super().__init__(message)
        self.rows = rows


class OutputError(KhabarError):
    """The result cannot be written where it was asked for."""


class ModelError(KhabarError):
    """A model cannot be had or cannot be used."""
