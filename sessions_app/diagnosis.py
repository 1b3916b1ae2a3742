"""Tries each search service and registry, with a real call and past every cache and hold."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import partial

from django.utils.translation import gettext as _

from engine.backends.search.base import Searcher
from engine.errors import BadInput, DeepthinkError, Outage
from engine.overlap import overlap
from engine.web.values import Query
from engine.works.catalogue import Lister
from engine.works.values import Mention, Scheme
from sessions_app.models import Collection
from sessions_app.web import services
from sessions_app.web.turnstile import lift_hold

_PATIENCE = 10.0
_KNOWN_WORKS = {
    Scheme.DOI: "10.1038/171737a0",
    Scheme.ARXIV: "1706.03762",
    Scheme.ISBN: "9780262033848",
    Scheme.REPOSITORY: "django/django",
    Scheme.PYPI: "django",
    Scheme.NPM: "react",
}


class Health(StrEnum):
    WORKS = "works"
    WARNS = "warns"
    FAILS = "fails"
    OFF = "off"


@dataclass(frozen=True)
class Check:
    name: str
    health: Health
    detail: str


def of_web() -> Iterator[Check]:
    try:
        searchers, listers = services.searchers(), services.listers()
    except BadInput as problem:
        yield Check("web settings", Health.FAILS, str(problem))
        return
    trials = {f"{one.title} search": partial(_search, one) for one in searchers}
    by_identifier = [one for one in listers if one.lists[0] in _KNOWN_WORKS]
    trials |= {f"{one.title} registry": partial(_look_up, one) for one in by_identifier}
    yield from overlap(lambda _number, name: tried(name, trials[name]), trials, len(trials))
    if not services.has_general_search():
        yield Check("general web search", Health.OFF, services.NO_GENERAL_SEARCH)
    on = {one.name for one in searchers}
    for kind in (kind for kind in services.SEARCHERS if kind.serves and kind.name not in on):
        if not services.is_restricted():
            yield Check(f"{kind.title} search", Health.OFF, f"Set {kind.variable} to use it.")


def of_folders() -> Iterator[Check]:
    for collection in Collection.objects.exclude(path="").order_by("pk"):
        if collection.is_missing:
            advice = "Put it back, or delete its collection under Library."
            detail = f"{collection.path} no longer exists. {advice}"
            yield Check(f"collection {collection}", Health.WARNS, detail)


def of_search(service: Searcher) -> Check:
    return tried(f"{service.title} search", partial(_search, service))


def tried(name: str, trial: Callable[[], object]) -> Check:
    started = time.monotonic()
    try:
        trial()
    except DeepthinkError as problem:
        return Check(name, Health.FAILS, str(problem))
    seconds = f"{time.monotonic() - started:.1f}"
    return Check(name, Health.WORKS, _("It answered in %(seconds)s s.") % {"seconds": seconds})


def _search(service: Searcher) -> None:
    lift_hold(service.identity)
    if not service.search(Query("database"), _PATIENCE).results:
        raise Outage("It answers, but finds nothing for “database”. Check its own set-up.")


def _look_up(lister: Lister) -> None:
    lift_hold(lister.identity)
    scheme = lister.lists[0]
    if not lister.listings(Mention(scheme, _KNOWN_WORKS[scheme]), _PATIENCE):
        raise Outage("It answers, but lacks a well-known work. Check for a proxy in the way.")
