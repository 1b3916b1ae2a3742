"""What kind of source a page is, by the rules in kinds.toml."""

import re
import tomllib
from collections.abc import Iterable
from pathlib import Path

import httpx

from engine.sources.document import Document
from engine.web.urls import host_of, is_under
from engine.web.values import SourceKind

_TABLE = tomllib.loads(Path(__file__).with_name("kinds.toml").read_text("utf-8"))


def kind_of_page(url: str, document: Document) -> SourceKind | None:
    host, rules = host_of(url), _TABLE["rule"]
    by_address = [
        rule
        for rule in rules
        if any(is_under(host, domain) for domain in rule["domains"])
        or _fits(url, rule.get("addresses", ()))
    ]
    by_genre = [rule for rule in rules if document.genre in rule.get("genres", ())]
    return next((SourceKind(rule["kind"]) for rule in (*by_address, *by_genre)), None)


def is_abstract(url: str, document: Document) -> bool:
    if document.page_starts or kind_of_page(url, document) is not SourceKind.SCHOLARLY:
        return False
    rule = _TABLE["abstracts"]
    is_short = "Scholarly" in document.genre and len(document.text) < rule["longest"]
    return is_short or _fits(url, rule["addresses"])


def _fits(url: str, patterns: Iterable[str]) -> bool:
    return any(re.match(pattern, host_of(url) + httpx.URL(url).path) for pattern in patterns)
