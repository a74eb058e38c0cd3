"""One spelling for all the URLs of a page."""

from urllib.parse import unquote

import polars as pl

_PARTS = (
    r"^(?P<scheme>(?:[A-Za-z][A-Za-z0-9+.-]*:)?//)?(?:[^/?#@]*@)?(?P<host>[^/?#]*)"
    r"(?P<path>[^?#]*)\??(?P<query>[^#]*)(?:#(?P<route>[/!].*))?"
)
# These say how a reader came to a page, and never which page it is.
_TRACKING = (
    r"(?i)^(utm_\w+|at_\w+|ns_\w+|mc_[ce]id|pk_\w+|mtm_\w+|_ga|_gl|fbclid|[dg]clid|[gw]braid|msclkid|twclid|yclid"
    r"|igshid|mibextid|ocid|cmpid|smid|xtor|wt[._]mc\w*|ref|ref_src|referrer|amp|outputtype)(=|$)"
)


def canonical_urls(urls: pl.Series) -> pl.Series:
    """Give each URL a form that is equal for the same page, to compare and not to visit.

    It is null for a home page and for a cell such as "N/A", as neither names an article. Of the fragments, only a
    route such as `#/story/7` is kept.
    """
    parts = urls.str.strip_chars().str.extract_groups(_PARTS).struct.unnest()
    host = pl.col("host").str.to_lowercase().str.replace(r"\.?(:80|:443)?$", "")
    host = host.str.replace(r"^(?:(?:www\d?|m|mobile|amp)\.)+([^.]+\..+)", "${1}")
    path = pl.col("path").str.replace(r"(/amp|\.amp)?/*$", "")
    parameter = pl.element()
    parameters = pl.col("query").str.replace_all("&amp;", "&").str.replace_all("+", " ", literal=True).str.split("&")
    parameters = parameters.list.filter((parameter != "") & ~parameter.str.contains(_TRACKING))
    page = path + "?" + parameters.list.sort().list.join("&") + pl.col("route").fill_null("")
    is_url = pl.col("scheme").is_not_null() | (host == "") | host.str.contains(".", literal=True)
    spelt = parts.select(pl.when(is_url & (page != "?")).then(host + page)).to_series()
    return pl.Series("page", [url and unquote(url, errors="backslashreplace") for url in spelt], pl.String)
