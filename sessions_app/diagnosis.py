"""Tries each thing that a session depends on, with a real call and past every cache."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import partial

from pydantic import BaseModel

from engine.backends.local.client import ModelProcess
from engine.backends.search.base import Searcher
from engine.errors import BadInput, DeepthinkError, Outage
from engine.overlap import overlap
from engine.ports import Case
from engine.values import Passage, Verdict
from engine.web.values import Query
from engine.works.catalogue import Lister
from engine.works.values import Mention, Scheme
from sessions_app import configuration
from sessions_app.web import services
from sessions_app.wiring import lone_asker, lone_judge

_PATIENCE = 10.0
_EVIDENCE = Passage(0, "", 0, "The bridge across the river opened in 1932.")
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
    FAILS = "fails"
    OFF = "off"


@dataclass(frozen=True)
class Check:
    name: str
    health: Health
    detail: str


class _Answer(BaseModel):
    answer: str


def of_models(local: ModelProcess) -> Iterator[Check]:
    chosen = configuration.current()
    yield _tried(f"model ({chosen.llm})", lambda: lone_asker(local)("probe", _Answer))
    yield _tried(f"judge ({chosen.judge})", partial(_judge, local))


def of_web() -> Iterator[Check]:
    try:
        searchers, listers = services.searchers(), services.listers()
    except BadInput as problem:
        yield Check("web settings", Health.FAILS, str(problem))
        return
    trials = {f"{one.title} search": partial(_search, one) for one in searchers}
    trials |= {f"{one.title} registry": partial(_look_up, one) for one in listers}
    yield from overlap(lambda _, name: _tried(name, trials[name]), trials, len(trials))
    if not services.has_general_search():
        yield Check("general web search", Health.OFF, services.NO_GENERAL_SEARCH)
    on = {one.name for one in searchers}
    for kind in (kind for kind in services.SEARCHERS if kind.serves and kind.name not in on):
        if not services.is_restricted():
            yield Check(f"{kind.title} search", Health.OFF, f"Set {kind.variable} to use it.")


def of_general_search() -> Iterator[Check]:
    for one in services.searchers():
        if not one.serves:
            yield _tried(f"{one.title} search", partial(_search, one))


def _tried(name: str, trial: Callable[[], object]) -> Check:
    started = time.monotonic()
    try:
        trial()
    except DeepthinkError as problem:
        return Check(name, Health.FAILS, str(problem))
    return Check(name, Health.WORKS, f"It answered in {time.monotonic() - started:.1f} s.")


def _judge(local: ModelProcess) -> None:
    cases = [Case(text, (_EVIDENCE,)) for text in (_EVIDENCE.text, "The bridge is made of glass.")]
    true, false = lone_judge(local).judge("probe", cases)
    if causes := [one.reason for one in (true, false) if one.verdict is Verdict.UNCHECKED]:
        raise Outage(causes[0])
    if true.verdict is not Verdict.CONFIRMED or false.verdict is Verdict.CONFIRMED:
        raise Outage("It misjudged a plain claim. Use a larger model, or DEEPTHINK_JUDGE=nli.")


def _search(service: Searcher) -> None:
    if not service.search(Query("database"), _PATIENCE).results:
        raise Outage("It answers, but finds nothing for “database”. Check its own set-up.")


def _look_up(lister: Lister) -> None:
    scheme = lister.lists[0]
    if not lister.listings(Mention(scheme, _KNOWN_WORKS[scheme]), _PATIENCE):
        raise Outage("It answers, but lacks a well-known work. Check for a proxy in the way.")
