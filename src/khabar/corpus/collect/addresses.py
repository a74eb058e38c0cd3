"""Which addresses may be reached, which are the same page, and what of them may be written down."""

import re
from dataclasses import dataclass, field
from ipaddress import IPv4Address, ip_address, ip_network
from urllib.parse import unquote, urljoin, urlsplit

from urllib3.util import make_headers, parse_url

from khabar.corpus.collect.skips import NOT_WEB, Skip
from khabar.errors import InputError

_PORTS = {"http": 80, "https": 443}
_NAT64, _UNICAST = ip_network("64:ff9b::/96"), ip_network("2000::/3")
_PROTOCOL_USE = ip_network("192.0.0.0/24")  # older Pythons call most of it global
_TRACKING = r"utm_\w+|at_(medium|campaign)|fbclid|gclid|ocid|wt_mc"
_SECRET = r"(access_|auth_)?token|api[_-]?key|auth|passw(or)?d|secret"
_UNWRITTEN = re.compile(f"({_TRACKING}|{_SECRET})=", re.IGNORECASE)


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv4Address):
        return ip.is_global and not ip.is_multicast and ip not in _PROTOCOL_USE
    inner = ip.ipv4_mapped or ip.sixtofour or (IPv4Address(ip.packed[-4:]) if ip in _NAT64 else None)
    return is_public(str(inner)) if inner else ip.is_global and ip in _UNICAST


def web_address(link: str, base: str = "") -> str:
    """The link as it is sent: absolute, escaped, and without a user name, password or fragment."""
    try:
        url = parse_url(urljoin(base, link.strip()))
        if url.scheme in _PORTS and url.host:
            port = None if url.port == _PORTS[url.scheme] else url.port
            return url._replace(auth=None, port=port, path=url.path or "/", fragment=None).url
    except ValueError:
        pass
    raise Skip(NOT_WEB)


def endpoint(url: str) -> tuple[str, int]:
    parts = urlsplit(url)
    return parts.hostname or "", _PORTS[parts.scheme] if parts.port is None else parts.port


def site_of(url: str) -> str:
    return urlsplit(url).netloc.removeprefix("www.")


def written(url: str) -> str:
    """The address for files and messages: without tracking or secret parameters."""
    page, _, query = url.partition("?")
    return f"{page}?{'&'.join(part for part in query.split('&') if not _UNWRITTEN.match(part))}".removesuffix("?")


def identity(url: str) -> str:
    """Equal for the spellings of one page's address."""
    try:
        parts = urlsplit(written(web_address(url)))
    except Skip:
        return url
    return unquote(
        f"{parts.netloc.removeprefix('www.')}{parts.path.rstrip('/')}?{parts.query}", errors="backslashreplace"
    )


@dataclass(eq=False)
class Start:
    """An address that the user typed, and the trust that goes with it."""

    url: str
    _login: str | None = field(default=None, repr=False)
    _is_private: bool | None = None

    @classmethod
    def typed(cls, text: str, number: int) -> "Start":
        text = re.sub(r"^(?![\w+.-]+://)", "https://", text.strip())
        try:
            return cls(web_address(text), unquote(parse_url(text).auth or ""))
        except Skip:
            # By its number, since a password cannot be cut out of an address that does not parse.
            raise InputError(f"Address {number} is {NOT_WEB}: write it as https://example.com/feed.") from None

    def may_reach(self, url: str, address: str) -> bool:
        """A typed name that was public at first may not turn private later."""
        if endpoint(url) != endpoint(self.url):
            return is_public(address)
        if self._is_private is None:
            self._is_private = not is_public(address)
        return self._is_private or is_public(address)

    def login_for(self, url: str) -> dict[str, str]:
        ours, theirs = urlsplit(self.url), urlsplit(url)
        if not self._login or ours.netloc != theirs.netloc or theirs.scheme not in (ours.scheme, "https"):
            return {}
        return make_headers(
            basic_auth=self._login if ":" in self._login else f"{self._login}:", basic_auth_encoding="utf-8"
        )
