"""Asks the registries that could list a work. "Could not check" never becomes "not found"."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar, Protocol

from engine.errors import Outage
from engine.language import is_chinese
from engine.web.ports import Cache, Turnstile
from engine.works.comparing import compare
from engine.works.courses import Courses
from engine.works.identifiers import is_valid_isbn
from engine.works.values import Finding, Listing, Lookup, Mention, Scheme

OFFLINE = "this session does not use the web"

_PATIENCE = 20.0
# Those that must each have said "no" before a work counts as not found. OpenAlex lacks some real
# DOIs, and Crossref most preprints.
_DECISIVE = {
    Scheme.DOI: {"crossref"},
    Scheme.ARXIV: {"arxiv"},
    Scheme.ISBN: {"openlibrary"},
    Scheme.REPOSITORY: {"github"},
    Scheme.PYPI: {"pypi"},
    Scheme.NPM: {"npm"},
    Scheme.PAPER: {"crossref", "openalex"},
    Scheme.BOOK: {"openlibrary"},
    Scheme.TITLE: {"crossref", "openalex", "openlibrary"},
}


class Lister(Protocol):
    """A registry of works."""

    name: ClassVar[str]
    title: ClassVar[str]
    lists: ClassVar[tuple[Scheme, ...]]

    @property
    def identity(self) -> str: ...

    def listings(self, mention: Mention, patience: float) -> list[Listing]:
        """Empty means that it has none; a failure raises."""


@dataclass(frozen=True)
class Registries:
    listers: Sequence[Lister]
    courses: Courses | None
    """None for a session that contacts nothing."""
    turnstile: Turnstile
    cache: Cache

    def look_up(self, mention: Mention) -> Lookup:
        if mention.scheme is Scheme.ISBN and not is_valid_isbn(mention.key):
            return Lookup(Finding.NOT_FOUND, "no book can have that ISBN: its check digit is wrong")
        if self.courses is None:
            return Lookup(Finding.UNCHECKED, OFFLINE)
        if mention.scheme is Scheme.COURSE:
            return self.courses.look_up(mention)
        said: dict[str, Lookup] = {}
        for lister in (lister for lister in self.listers if mention.scheme in lister.lists):
            said[lister.name] = self._ask(lister, mention)
            # Each of the registries of DOIs knows retractions that the other lacks.
            if said[lister.name].finding is Finding.FOUND and mention.scheme is not Scheme.DOI:
                break
        return _together(mention, said)

    def _ask(self, lister: Lister, mention: Mention) -> Lookup:
        if cause := self.turnstile.resting(lister.identity):
            return Lookup(Finding.UNCHECKED, cause)
        key, ask = f"{lister.identity} {mention}", partial(lister.listings, mention, _PATIENCE)
        try:
            return compare(mention, self.cache.get(key, list[Listing], ask), lister.title)
        except Outage as failure:
            return Lookup(Finding.UNCHECKED, str(failure))


def _together(mention: Mention, said: dict[str, Lookup]) -> Lookup:
    by_finding = {lookup.finding: lookup for lookup in reversed(said.values())}
    decisive = _DECISIVE[mention.scheme]
    silent = [said[name] for name in said if said[name].finding is Finding.UNCHECKED]
    # Many works share a title, so the one that was meant may be in a registry that is down.
    other_details = by_finding.get(Finding.DIFFERS) if mention.key or not silent else None
    if listed := by_finding.get(Finding.FOUND) or other_details:
        flagged = [lookup for lookup in said.values() if lookup.retracted and mention.key]
        return replace(flagged[0], finding=listed.finding) if flagged else listed
    if silent:
        return silent[0]
    if omitted := sorted(decisive - said.keys()):
        return Lookup(Finding.UNCHECKED, f"DEEPTHINK_SEARCH leaves out {' and '.join(omitted)}")
    if not mention.key and is_chinese(mention.title):
        return Lookup(Finding.UNCHECKED, "the registries list few works by a Chinese title")
    return Lookup(Finding.NOT_FOUND, "; ".join(lookup.detail for lookup in said.values()))
