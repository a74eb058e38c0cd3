"""A report gets forwarded, so its links lose what would sign a reader in, and it names no local file."""

import re
from collections.abc import Callable
from dataclasses import replace
from urllib.parse import quote, unquote

import polars as pl

from khabar.corpus.readers.files import DOCUMENTS, TABLES
from khabar.corpus.table import copied
from khabar.editions.edition import Edition

_SECRET_NAME = re.compile(
    r"token|secret(?!ar)|passw|passphrase|pwd|credential|signature|jwt|hmac|bearer|auth(?!or)|authori[sz]"
    r"|sess(ion)?[-_.]?id|^x-(amz|goog|oss)-|^(pass|pw|sig|otp|key-pair-id|googleaccessid|hdnts|hdnea)$"
    r"|(api|app|access|client|feed|gift|licen[cs]e|pass|private|session|share|subscription|unlock\w*|user)"
    r"[-_.]?(key|code)",
    re.IGNORECASE,
)
# Some sites name an article by these, and then the value is a number, a short code or the words of its headline.
_DOUBTFUL_NAME = re.compile(r"key|code|sid|sess(ion)?|ticket|hash|nonce|policy|gift|login|user(name)?|e?mail", re.I)
_PLAIN_VALUE = re.compile(r"\d{0,10}|[A-Za-z]{2}|[a-z]+(-[a-z]+){2,}(-\d+)?")
_WEB_TOKEN = re.compile(r"eyJ[\w-]{8,}\.[\w-]+\.[\w-]*")  # a JWT, under any name

_LOGIN = re.compile(
    r"(?<=//)[^/?#:@\[]*:(?!\d*(?:[/?#]|$))[^@]{0,200}@(?:[^/?#]*@)?"  # a password may hold any sign
    r"|(?<=//)[^/?#]*@"
    r"|^[\w.-]+:[^/@]+@(?=[\w.:-]+/)"  # with no scheme
)
_PARAMETER_MARK = re.compile(r"([?#]|&(?:amp;)?|;(?=[\w.-]+=))")
_ESCAPED_LINK = re.compile(r"https?%(?:25)*3A.*", re.IGNORECASE)
_MOST_WRAPPINGS = 5
# A link in a text runs up to a space, less any punctuation that closes it.
_RUN = re.compile(r"""[^\s<>"“”۔،。，、（）]+""")
_CLOSING = ".,;:!?)]}'’"
_MAY_HOLD_SECRET = r"[?&;#][^\s=]*=|[:/]\S*@|%3[ADad]|%25|eyJ"

_ROOTED_PATH = r"(?i)^(file:|[a-z]:[\\/]|[\\/]|~[\\/]|\.\.?[\\/])"
_FILE_NAME = rf"(?i)\\|({'|'.join(map(re.escape, sorted(DOCUMENTS | TABLES)))})\b"
WEB_LINK = r"^(?i:https?)://"


def fit_to_forward(edition: Edition) -> Edition:
    """Take the secrets out of every link, wherever it stands. Each kind of report starts with this."""
    given = edition.articles
    source = _safe_texts(given["source"])
    articles = given.with_columns(
        _safe_texts(given["title"]),
        _safe_bodies(edition),
        _changed(given["url"], safe_link),
        source.set(source.str.contains(_ROOTED_PATH).fill_null(False), None),
    )
    topics = edition.topic_catalogue.with_columns(_safe_texts(edition.topic_catalogue["name"]))
    written = edition.written.with_columns(_safe_texts(edition.written["summary"]))
    edition = _with_safe_edits(edition)
    if articles.equals(given) and topics.equals(edition.topic_catalogue) and written.equals(edition.written):
        return edition
    # A summary is kept as offsets in the texts, and these have moved.
    moved = given.filter((articles["title"] != given["title"]) | articles["text"].ne_missing(given["text"]))
    return replace(edition, articles=articles, topic_catalogue=topics, written=written).summarised_again(moved["story"])


def _safe_bodies(edition: Edition) -> pl.Series:
    """Give the articles' `text` column, in which each text that held a secret is filled in without it."""
    bodies = edition.articles["text"].clone()
    for part in edition.analysis.in_parts(edition.articles.select("row", "text").with_row_index("place")):
        safe = _safe_texts(part["text"])
        changed = copied(part.select("place", safe).filter(safe != part["text"]))
        bodies.scatter(changed["place"], changed["text"])
    return bodies


def _with_safe_edits(edition: Edition) -> Edition:
    """Do the same to what an editor typed, and to the sentences that they chose, so that those still match."""
    edits = {}
    for story, edit in edition.story_edits.items():
        edits[story] = replace(
            edit,
            headline=edit.headline and _safe_text(edit.headline),
            dropped=tuple(map(_safe_text, edit.dropped)),
            quoted=tuple((row, _safe_text(text)) for row, text in edit.quoted),
            typed=tuple(map(_safe_text, edit.typed)),
        )
    return edition if edits == edition.story_edits else replace(edition, story_edits=edits)


def with_safe_ids(articles: pl.DataFrame) -> pl.DataFrame:
    """Give articles that are named by their files their row numbers in articles.csv instead."""
    ids = articles["id"]
    is_path = ids.str.contains(f"{_ROOTED_PATH}|{_FILE_NAME}") & ~ids.str.contains(WEB_LINK)
    shown = (articles["row"] + 1).cast(pl.String) if is_path.any() else _changed(ids, safe_link)
    firsts = ids.arg_unique()
    copy_of = pl.col("copy_of").replace_strict(ids[firsts], shown[firsts], default=None, return_dtype=pl.String)
    return articles.with_columns(copy_of, id=shown)


def safe_link(link: str, wrappings: int = 0) -> str:
    """Drop a link's user name, password and secret parameters, and those of any link that it wraps."""
    if wrappings > _MOST_WRAPPINGS:
        return ""
    page, *rest = _PARAMETER_MARK.split(_LOGIN.sub("", link))
    kept = [_ESCAPED_LINK.sub(lambda inner: _safe_value(inner[0], wrappings), page)]
    opening = ""  # the ? or # of a dropped parameter, which passes to the next
    for mark, parameter in zip(rest[::2], rest[1::2], strict=True):
        name, equals, value = parameter.partition("=")
        if mark in ("?", "#"):
            opening = mark
        if not _is_secret(unquote(name), value if equals else None):
            kept.append((opening or mark) + name + equals + _safe_value(value, wrappings))
            opening = ""
        elif mark == ";" and len(kept) == 1:  # the path goes on after a session's id
            kept[0] += "".join(value.partition("/")[1:])
    return "".join(kept)


def _is_secret(name: str, value: str | None) -> bool:
    if value is None:
        return bool(_WEB_TOKEN.fullmatch(name))
    is_doubtful = _DOUBTFUL_NAME.fullmatch(name) and not _PLAIN_VALUE.fullmatch(value)
    return bool(_SECRET_NAME.search(name) or _WEB_TOKEN.fullmatch(value) or is_doubtful)


def _safe_value(value: str, wrappings: int) -> str:
    """Look inside a value that is an escaped link, as a redirect's is."""
    inner = unquote(value)
    if inner == value:
        return value
    safe = safe_link(inner, wrappings + 1)
    return value if safe == inner else quote(safe, safe="")


def _safe_texts(texts: pl.Series) -> pl.Series:
    return _changed(texts, _safe_text)


def _safe_text(text: str) -> str:
    def safe_run(run: re.Match[str]) -> str:
        link = run[0].rstrip(_CLOSING)
        return safe_link(link) + run[0][len(link) :]

    return _RUN.sub(safe_run, text) if re.search(_MAY_HOLD_SECRET, text) else text


def _changed(texts: pl.Series, change: Callable[[str], str]) -> pl.Series:
    """Apply a slow change to the few texts that may need it."""
    rows = texts.str.contains(_MAY_HOLD_SECRET).arg_true()
    return texts.clone().scatter(rows, [change(text) for text in texts.gather(rows)]) if len(rows) else texts
