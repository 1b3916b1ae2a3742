"""Reads a page from the web. Its address comes from a document, so it is not to be trusted."""

import socket
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from ipaddress import ip_address

import httpx
from protego import Protego

from engine.errors import Gone, Unreadable
from engine.ports import Page

_AGENT = "Deepthink (checks the sources that a report cites)"
_MAX_BYTES = 20 * 1024 * 1024
_MAX_HOPS = 5
_MAX_SECONDS = 30
_ENDINGS = {
    "application/pdf": ".pdf",
    "application/vnd.openxmlformats-officedocument.wordprocessingml.document": ".docx",
    "application/xhtml+xml": ".html",
    "text/html": ".html",
    "text/markdown": ".md",
    "text/plain": ".txt",
}


def _addresses(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


@dataclass(frozen=True)
class WebPages:
    allowed: Collection[str] = ()
    """Private hosts that may be read, each with or without its port."""
    resolve: Callable[[str], list[str]] = _addresses
    transport: httpx.BaseTransport | None = None
    _robots: dict[httpx.URL, Protego] = field(default_factory=dict)

    def read(self, url: str) -> Page:
        deadline = time.monotonic() + _MAX_SECONDS
        try:
            return self._follow(httpx.URL(url), deadline)
        except (httpx.InvalidURL, UnicodeError) as error:
            raise Unreadable("it is not a valid address") from error
        except httpx.TimeoutException as error:
            raise Unreadable(f"it did not answer within {_MAX_SECONDS} s") from error
        except (httpx.HTTPError, OSError) as error:
            # Being offline looks the same as a site that has closed, so this is never "dead".
            raise Unreadable(f"its server could not be reached ({error})") from error

    def _follow(self, url: httpx.URL, deadline: float) -> Page:
        for _ in range(1 + _MAX_HOPS):
            if not self._rules(url, deadline).can_fetch(str(url), _AGENT):
                raise Unreadable("its site's robots.txt forbids reading it")
            with self._get(url, deadline) as response:
                if not response.has_redirect_location:
                    return _page(url, response, deadline)
                url = url.join(response.headers["location"])
        raise Unreadable(f"it redirects more than {_MAX_HOPS} times")

    def _rules(self, url: httpx.URL, deadline: float) -> Protego:
        if (address := url.join("/robots.txt")) not in self._robots:
            with self._get(address, deadline) as response:
                rules = _body(response, deadline) if response.is_success else b""
            self._robots[address] = Protego.parse(rules.decode(errors="replace"))
        return self._robots[address]

    @contextmanager
    def _get(self, url: httpx.URL, deadline: float) -> Iterator[httpx.Response]:
        """Connects to the very address that was checked, since a second lookup could differ."""
        with (
            httpx.Client(trust_env=False, transport=self.transport) as client,
            client.stream(
                "GET",
                url.copy_with(host=self._checked_address(url)),
                headers={"Host": url.netloc.decode(), "User-Agent": _AGENT},
                extensions={"sni_hostname": url.raw_host.decode()},
                timeout=max(0.1, deadline - time.monotonic()),
            ) as response,
        ):
            yield response

    def _checked_address(self, url: httpx.URL) -> str:
        if url.scheme not in ("http", "https") or not url.host:
            raise Unreadable("it is not an http or https address")
        addresses = self.resolve(url.raw_host.decode())
        is_allowed = url.host in self.allowed or url.netloc.decode() in self.allowed
        if not is_allowed and not all(map(_is_public, addresses)):
            raise Unreadable(f"it is on a private host; add {url.host} to DEEPTHINK_FETCH_ALLOW")
        return min(addresses, key=lambda address: ip_address(address).version)


def _is_public(address: str) -> bool:
    parsed = ip_address(address)
    parsed = getattr(parsed, "ipv4_mapped", None) or parsed
    return parsed.is_global and not parsed.is_multicast


def _page(url: httpx.URL, response: httpx.Response, deadline: float) -> Page:
    status = f"its server answered {response.status_code} {response.reason_phrase}".strip()
    if response.status_code in (httpx.codes.NOT_FOUND, httpx.codes.GONE):
        raise Gone(status, str(url))
    if not response.is_success:
        raise Unreadable(status)
    kind = response.headers.get("content-type", "text/html").partition(";")[0].strip().lower()
    if kind not in _ENDINGS:
        raise Unreadable(f"it is {kind[:60]}, which cannot be read")
    return Page(_body(response, deadline), _ENDINGS[kind])


def _body(response: httpx.Response, deadline: float) -> bytes:
    body = bytearray()
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) > _MAX_BYTES:
            raise Unreadable("it is over the 20 MB limit for a page")
        if time.monotonic() > deadline:
            raise Unreadable(f"it took over {_MAX_SECONDS} s to arrive")
    return bytes(body)
