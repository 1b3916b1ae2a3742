"""Keeps a page's address from leading into the network that Deepthink runs in."""

import socket
from collections.abc import Callable, Collection
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import httpx

from engine.errors import Unreadable

_ENDS_IN_IPV4 = ip_network("64:ff9b::/96"), ip_network("::ffff:0:0/96"), ip_network("::/96")
_LOCAL_ENDINGS = (".home.arpa", ".internal", ".lan", ".local", ".localhost")


def _look_up(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


@dataclass(frozen=True)
class Guard:
    allowed: Collection[str] = ()
    """Private hosts that may be read, each with or without its port."""
    resolve: Callable[[str], list[str]] = _look_up

    def allows(self, url: httpx.URL) -> bool:
        port = url.port or (443 if url.scheme == "https" else 80)
        host = f"[{url.host}]" if ":" in url.host else url.host
        return any(name in self.allowed for name in (url.host, host, f"{host}:{port}"))

    def address(self, url: httpx.URL, by_proxy: bool = False) -> str:
        """To connect to, since a second lookup could differ. Empty where only a proxy can tell."""
        refuse_malformed(url)
        refusal = Unreadable(f"it is on a private host; add {url.host} to DEEPTHINK_FETCH_ALLOW")
        try:
            found = self.resolve(url.raw_host.decode())
        except OSError as error:
            if not by_proxy or self.allows(url):
                raise Unreadable(f"its host could not be looked up ({error})") from error
            if is_local_name(url.host):
                raise refusal from error
            return ""
        if not self.allows(url) and not all(map(is_public, found)):
            raise refusal
        return min(found, key=lambda address: ip_address(address).version)


def refuse_malformed(url: httpx.URL) -> None:
    if url.scheme not in ("http", "https") or not url.host or not 0 < (url.port or 1) < 2**16:
        raise Unreadable("it is not an http or https address")
    if url.userinfo:
        raise Unreadable("its address holds a user name or password")


def is_public(address: str) -> bool:
    parsed = ip_address(address)
    if isinstance(parsed, IPv6Address):
        if any(parsed in network for network in _ENDS_IN_IPV4):
            parsed = IPv4Address(parsed.packed[-4:])
        elif parsed.is_site_local:
            return False
        else:
            parsed = parsed.sixtofour or parsed
    return parsed.is_global and not parsed.is_multicast and not parsed.is_reserved


def is_local_name(host: str) -> bool:
    """By its spelling alone."""
    try:
        return not is_public(host)
    except ValueError:
        name = host.rstrip(".")
        # No real name ends in a number, but an address can be spelt 0x7f.1
        return (
            "." not in name
            or name.endswith(_LOCAL_ENDINGS)
            or name.rpartition(".")[2][:1].isdigit()
        )
