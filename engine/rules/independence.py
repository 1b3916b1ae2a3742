"""Which sources count as one, and which speak first-hand."""

import re
from difflib import SequenceMatcher
from urllib.parse import urlsplit

from engine.sources.document import Document
from engine.text.sentences import one_line
from engine.text.terms import words
from engine.values import Passage, Provenance
from engine.web.urls import parts_of

_OWNER = r"/([^/]+)"
# On hosts with many authors, the part of the path that names the owner or the work.
_SHARED_HOSTS = {
    "arxiv.org": r"/(?:abs|pdf|html)/(.+?)(?:v\d+)?(?:\.pdf)?/?$",
    "biorxiv.org": r"/content/(.+?)(?:v\d+.*)?$",
    "doi.org": r"/(.+)",
    "github.com": _OWNER,
    "gitlab.com": _OWNER,
    "gitee.com": _OWNER,
    "huggingface.co": r"(?:/datasets|/spaces)?/([^/]+)",
    "medium.com": _OWNER,
    "nih.gov": r".*/((?:PMC)?\d+)/?$",
    "openalex.org": r"/(W\d+)",
    "reddit.com": r"/r/[^/]+/comments/(\w+)",
    "sec.gov": r"/Archives/edgar/data/(\d+)",
    "semanticscholar.org": r"/paper/(.+)",
    "stackexchange.com": r"/q(?:uestions)?/(\d+)",
    "stackoverflow.com": r"/q(?:uestions)?/(\d+)",
    "zhihu.com": r"/(?:p|question)/(\d+)",
}
# What programs fill in where nobody has.
_NOBODY = {"", "admin", "administrator", "anonymous", "author", "python-docx", "unknown", "user"}
_SAME_TEXT = 0.85  # of the shorter text's words, in the same order
_CHANCE = 8  # words that two authors may well both write


def publisher_of(url: str) -> str:
    """Such as "sqlite.org" or "github.com/django". Empty for what is not a web address."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return ""
    if parts.scheme not in ("http", "https") or not parts.hostname:
        return ""
    domain = parts_of(parts.hostname).top_domain_under_public_suffix or parts.hostname
    if parts.hostname.endswith(".github.io"):
        return f"github.com/{domain.partition('.')[0]}"
    if parts.hostname == "raw.githubusercontent.com":
        domain = "github.com"
    own = re.match(_SHARED_HOSTS[domain], parts.path) if domain in _SHARED_HOSTS else None
    return f"{domain}/{own[1].lower()}" if own else domain


def publisher_of_document(document: Document, location: str, library: str) -> str:
    """Where it names none, it gets an unnamed one, which starts with "#"."""
    author = one_line(document.author).casefold()
    named = publisher_of(location) or publisher_of(document.url)
    if named or is_somebody(author):
        return named or author
    # Pages without an address that lie together are most often one site's manual.
    is_page = location.lower().endswith((".html", ".htm", ".xhtml"))
    return f"#{library}" if is_page else f"#{library}:{location}"


def is_somebody(author: str) -> bool:
    return one_line(author).casefold() not in _NOBODY


def is_named(provenance: Provenance) -> bool:
    return not provenance.publisher.startswith("#")


def is_primary(provenance: Provenance, statement: str) -> bool:
    """A publisher is primary for what bears its own name: sqlite.org for SQLite, not for MySQL."""
    if provenance.first_hand or not is_named(provenance):
        return provenance.first_hand
    name = words(provenance.publisher.rpartition("/")[2].partition(".")[0])
    return bool(name) and (set(name) <= set(said := words(statement)) or "".join(name) in said)


def is_reprint(one: Passage, other: Passage) -> bool:
    shorter, longer = sorted((words(one.text), words(other.text)), key=len)
    if len(shorter) < _CHANCE:
        return shorter == longer
    runs = SequenceMatcher(None, shorter, longer, autojunk=False).get_matching_blocks()
    return sum(run.size for run in runs) >= _SAME_TEXT * len(shorter)
