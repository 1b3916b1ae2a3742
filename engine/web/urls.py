"""The many spellings of one address."""

import re
from functools import cache
from typing import TYPE_CHECKING
from urllib.parse import unquote

# Both are slow to import, and most commands see no address.
if TYPE_CHECKING:
    from httpx import URL
    from tldextract import ExtractResult, TLDExtract

_TRACKING = re.compile(
    r"(?:utm_\w+|fbclid|gclid|msclkid|mc_[ce]id|igshid|spm|ref_src|_hs(?:enc|mi))(?:=|$)"
)
_ARXIV = re.compile(r"(?:export\.)?arxiv\.org/(?:abs|pdf|html)/(.+?)(?:v\d+)?(?:\.pdf)?$")
_MAX_CHARACTERS = 2000


def cleaned(url: str) -> str:
    """Without its fragment or tracking. Empty for what is no http(s) address."""
    from httpx import InvalidURL

    try:
        parsed = _parsed(url.strip())
        if parsed.scheme not in ("http", "https") or not parsed.host or len(url) > _MAX_CHARACTERS:
            return ""
        kept = [part for part in parsed.query.decode().split("&") if not _TRACKING.match(part)]
        return str(parsed.copy_with(query="&".join(kept).encode() or None, fragment=None))
    except (InvalidURL, UnicodeError):
        return ""


def host_of(url: str) -> str:
    """In ASCII, and without the final dot that names the same host."""
    return _parsed(url).raw_host.decode().lower().rstrip(".")


def canonical(url: str) -> str:
    """The same for addresses that in practice hold the same page. It cannot itself be fetched."""
    parsed = _parsed(url)
    host = re.sub(r"(?:^www\.|(?<![^.])m\.)(?=[^.]+\.)", "", host_of(url))
    port = f":{parsed.port}" if parsed.port else ""
    place = host + port + re.sub(r"/(?:index\.html?)?$", "", parsed.path)
    if paper := _ARXIV.match(place):
        return f"arxiv.org/abs/{paper[1]}"
    query = "&".join(sorted(unquote(parsed.query.decode()).split("&")))
    return (f"{place}?{query}" if query else place).replace("\0", "")


def is_under(host: str, domain: str) -> bool:
    return host == domain or host.endswith(f".{domain}")


def parts_of(host: str) -> "ExtractResult":
    return _public_suffixes()(host)


def _parsed(url: str) -> "URL":
    from httpx import URL

    return URL(url)


@cache
def _public_suffixes() -> "TLDExtract":
    from tldextract import TLDExtract

    # With the list that the package carries, so that it fetches nothing. Its private part is what
    # makes alice.github.io and bob.github.io two publishers.
    return TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
