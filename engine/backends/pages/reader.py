"""Fetches a page as a good guest would, checking each hop on the way."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from hashlib import sha256

import httpx
from protego import Protego

from engine.backends.http import GIVE_CONTACT, Http, retry_after, status_of
from engine.backends.pages.addresses import Guard, refuse_malformed
from engine.backends.pages.parsers import Parsers
from engine.errors import Busy, Gone, OutOfBounds, Unreadable
from engine.sources import READERS_VERSION
from engine.web.bounds import Bounds
from engine.web.ports import Cache, Turnstile
from engine.web.urls import host_of, is_under
from engine.web.values import Pace, Page

MAX_SECONDS = 30.0

_MAX_HOPS = 5
_ROBOT = "Deepthink"
_HOST = Pace(at_once=4)
_NEED_CONTACT = ("wikipedia.org", "sec.gov")  # their policies ask for one in the User-Agent
_MAX_ROBOTS_BYTES = 500 * 1024  # what RFC 9309 asks a reader to take
_ACCEPT = "text/html, application/xhtml+xml, application/pdf;q=0.9, */*;q=0.5"
_READABLE = re.compile(
    r"(?:text/(?:csv|html|markdown|plain|tab-separated-values)"
    r"|application/(?:csv|pdf|xhtml\+xml|epub\+zip|vnd\.ms-excel|[\w.-]+\.macroEnabled\.12"
    r"|[\w.-]+(?:wordprocessingml\.document|spreadsheetml\.sheet|presentationml\.\w+)"
    r"|vnd\.oasis\.opendocument\.(?:text|spreadsheet|presentation))"
    r"|\w+/octet-stream)\s*(?:;|$)",
    re.IGNORECASE,
)


@dataclass
class _Errand:
    """The time that one page may still take. Waiting for a turn does not count against it."""

    patience: float
    seconds: float = field(default_factory=lambda: MAX_SECONDS)

    @contextmanager
    def timed(self) -> Iterator[None]:
        started = time.monotonic()
        try:
            yield
        finally:
            self.seconds -= time.monotonic() - started


@dataclass(frozen=True)
class WebPages:
    http: Http
    guard: Guard
    turnstile: Turnstile
    cache: Cache
    parsers: Parsers

    def read(self, url: str, bounds: Bounds, patience: float) -> Page:
        # What another process was allowed to reach is not for this one to see.
        key = f"page {url} {sorted(self.guard.allowed)} {READERS_VERSION}"
        try:
            page = self.cache.get(key, Page, partial(self._fetch, url, bounds, _Errand(patience)))
        except (httpx.InvalidURL, UnicodeError) as error:
            raise Unreadable("it is not a valid address") from error
        except Busy as error:
            raise Unreadable("its site asks for a longer wait between pages") from error
        for hop in page.hops:
            _check_bounds(hop, bounds)
        return page

    def _fetch(self, address: str, bounds: Bounds, errand: _Errand) -> Page:
        url, hops = httpx.URL(address), []
        for _ in range(1 + _MAX_HOPS):
            hops.append(str(url))
            _check_bounds(str(url), bounds)
            rules = self._rules(url, errand)
            if not rules.can_fetch(str(url), _ROBOT):
                raise Unreadable("its site's robots.txt forbids reading it")
            self.parsers.warm_up()
            response = self._get(url, Pace(1, rules.crawl_delay(_ROBOT) or 0), errand)
            if not response.has_redirect_location:
                kind, body = _type(url, response), response.content
                document = self.parsers.parse(kind, body, errand.seconds)
                return Page(tuple(hops), document, datetime.now(UTC), content_type=kind, body=body)
            url = _next_hop(url, response)
        raise Unreadable(f"it redirects more than {_MAX_HOPS} times")

    def _rules(self, url: httpx.URL, errand: _Errand) -> Protego:
        refuse_malformed(url)
        address = url.copy_with(raw_path=b"/robots.txt")
        return Protego.parse(
            self.cache.get(str(address), str, partial(self._robots, address, errand))
        )

    def _robots(self, url: httpx.URL, errand: _Errand) -> str:
        """As RFC 9309 has it: a missing file allows everything, and a failing server nothing."""
        for _ in range(1 + _MAX_HOPS):
            response = self._get(url, _HOST, errand, any_type=True)
            if response.is_server_error or response.status_code == httpx.codes.TOO_MANY_REQUESTS:
                raise Unreadable(f"its server answered {status_of(response)} for robots.txt")
            if not response.has_redirect_location:
                return response.content[:_MAX_ROBOTS_BYTES].decode("utf-8-sig", "replace")
            url = _next_hop(url, response)
        return ""

    def _get(
        self, url: httpx.URL, pace: Pace, errand: _Errand, any_type: bool = False
    ) -> httpx.Response:
        with errand.timed():
            address = self.guard.address(url, by_proxy=bool(self.http.proxy))
        # A hash, since the rate limiter's rows outlive the session that read the page.
        host = f"host {sha256(host_of(str(url)).encode()).hexdigest()}"
        for _ in range(2):
            with self.turnstile.turn(host, pace, errand.patience):
                response = self._send(url, address, errand, any_type)
            if response.status_code not in (429, 503) or (wait := retry_after(response)) is None:
                break
            self.turnstile.hold(host, wait)
        return response

    def _send(
        self, url: httpx.URL, address: str, errand: _Errand, any_type: bool
    ) -> httpx.Response:
        """To the very address that was checked or, as a proxy needs it, to the name."""
        direct = not self.http.proxy or self.guard.allows(url)
        target = url.copy_with(host=address) if direct else url
        request = httpx.Request(
            "GET",
            target,
            headers={"Host": url.netloc.decode(), "Accept": _ACCEPT},
            extensions={"sni_hostname": url.raw_host.decode()} if direct else {},
        )
        with errand.timed():
            return self.http.send(
                request,
                errand.seconds,
                direct=direct,
                is_wanted=lambda reply: reply.is_success and (any_type or _is_readable(reply)),
            )


def _check_bounds(url: str, bounds: Bounds) -> None:
    if host_of(url) and not bounds.admits(url):
        raise OutOfBounds(f"it leads to {host_of(url)}, which you have ruled out")


def _next_hop(url: httpx.URL, response: httpx.Response) -> httpx.URL:
    return url.join(response.headers["location"]).copy_with(fragment=None)


def _is_readable(response: httpx.Response) -> bool:
    return bool(_READABLE.match(response.headers.get("content-type") or "text/html"))


def _type(url: httpx.URL, response: httpx.Response) -> str:
    """That of a reply which can be read."""
    status = f"its server answered {status_of(response)}"
    if response.status_code in (httpx.codes.NOT_FOUND, httpx.codes.GONE):
        raise Gone(status, str(url))
    if response.status_code in (httpx.codes.UNAUTHORIZED, httpx.codes.PAYMENT_REQUIRED):
        raise Unreadable(f"it is behind a paywall or a sign-in ({status_of(response)})")
    needs_contact = any(is_under(host_of(str(url)), site) for site in _NEED_CONTACT)
    if response.status_code == httpx.codes.FORBIDDEN and needs_contact:
        raise Unreadable(f"{status}. {GIVE_CONTACT.removesuffix('.')}")
    if not response.is_success:
        raise Unreadable(status)
    content_type: str = response.headers.get("content-type") or "text/html"
    if not _is_readable(response):
        raise Unreadable(f"it is {content_type.partition(';')[0][:60]}, which cannot be read")
    return content_type
