"""Chooses the back end behind each of the engine's ports."""

import json
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache
from threading import Semaphore

from django.conf import settings
from django.utils import timezone

from engine.ask import Asker
from engine.backends.llm.openai_compatible import OpenAICompatible
from engine.backends.llm.patience import patiently
from engine.backends.llm.roles import ByRole
from engine.backends.llm.server import Server
from engine.backends.local.client import EmbeddedLLM, LocalEntailer, ModelProcess
from engine.desk import Desk
from engine.errors import Outage
from engine.evidence.judges.both import BothJudges
from engine.evidence.judges.llm import LLMJudge
from engine.evidence.judges.nli import EntailmentJudge
from engine.options import Options, Role, RoleOptions
from engine.ports import LLM, Judge, Ranker, Reply, Request
from engine.retrieve.relevance import MeaningRanker
from engine.rules.relevance import WordRanker
from sessions_app import configuration
from sessions_app.actions.pages import note_gap
from sessions_app.configuration import Configuration
from sessions_app.jobs.meter import Meter
from sessions_app.jobs.recording import (
    RecordingCatalogue,
    RecordingLLM,
    RecordingNotebook,
    RecordingSearch,
)
from sessions_app.jobs.turns import turn
from sessions_app.library.registry import SourceRegistry
from sessions_app.library.report_copies import IS_THE_REPORT, ReportCopies
from sessions_app.library.search import LibrarySearch
from sessions_app.library.search_models import search_models
from sessions_app.library.versions import other_versions
from sessions_app.model_process import shared_models
from sessions_app.models import Job
from sessions_app.web.access import WebAccess, web_access
from sessions_app.web.search import WebSearch


def desk_for(job: Job, notebook: RecordingNotebook, meter: Meter) -> Desk:
    session = job.session
    chosen = configuration.current().with_window(session.options)
    local = shared_models(notebook.progress)
    # The day that it began, so that prompts are the same when it is resumed on another.
    today = timezone.localdate(session.created_at)
    slots = Semaphore(chosen.appetite.calls_at_once)
    roles = session.options.roles
    models = {
        role: replace(chosen, llm=roles.get(role, RoleOptions()).model or chosen.llm)
        for role in Role
    }
    llms = {
        role: RecordingLLM(job, llm_for(one, local), one.llm, meter, slots, chosen.max_calls)
        for role, one in models.items()
    }
    ask = Asker(ByRole(llms), chosen.appetite, today, session.language, roles)
    web = web_access(session)
    return Desk(
        ask=ask,
        search=RecordingSearch(job, search_for(notebook, web)),
        ranker=_ranker(notebook),
        judge=judge_for(chosen, local, ask),
        notebook=notebook,
        registry=SourceRegistry(session, chosen.judge_name_with(session.options)),
        catalogue=RecordingCatalogue(job, web.catalogue),
        domain=session.field,
        options=session.options,
    )


def search_for(notebook: RecordingNotebook, web: WebAccess) -> WebSearch:
    session = notebook.job.session
    collections = list(session.collections.all())
    copies = ReportCopies(
        session, lambda source: note_gap(notebook.job, source.location, IS_THE_REPORT)
    )

    def left_out(sources: Iterable[int]) -> set[int]:
        found = set(sources)
        others = other_versions(session.pk, found)
        return others | copies(found - others)

    models, on_outage = search_models(shared_models(notebook.progress)), _noted_in(notebook)
    own, pages = ([one for one in collections if one.from_web == w] for w in (False, True))
    return WebSearch(
        library=LibrarySearch(own, left_out, models, on_outage),
        pages=LibrarySearch(pages, copies, models, on_outage),
        access=web,
        notebook=notebook,
        wanted=configuration.current().appetite.pages,
        domain_types=session.field.source_types,
    )


def _ranker(notebook: RecordingNotebook) -> Ranker:
    if models := search_models(shared_models(notebook.progress)):
        return MeaningRanker(models.reranker, models.embedder, WordRanker(), _noted_in(notebook))
    return WordRanker()


def _noted_in(notebook: RecordingNotebook) -> Callable[[Outage], None]:
    """Once for a job, however many of its searches meet it."""
    note = cache(lambda cause: note_gap(notebook.job, "Search by meaning", cause))
    return lambda outage: note(f"some searches went by words alone. {outage}")


def lone_judge(local: ModelProcess, replies: list[Reply] | None = None) -> Judge:
    """For calls that belong to no session, and so store nothing. It adds each to `replies`."""
    chosen = configuration.current().with_window(Options())
    chosen.check_installed()
    llm = _Lone(llm_for(chosen, local), chosen.max_calls, [] if replies is None else replies)
    return judge_for(chosen, local, Asker(llm, chosen.appetite, timezone.localdate(), ""))


@dataclass(frozen=True)
class _Lone:
    llm: LLM
    max_calls: int
    replies: list[Reply]

    def complete(self, request: Request) -> Reply:
        def call() -> Reply:
            with turn(None, self.max_calls):
                return self.llm.complete(request)

        self.replies.append(reply := patiently(call))
        return reply


def judge_for(chosen: Configuration, local: ModelProcess, ask: Asker) -> Judge:
    nli, by_llm = EntailmentJudge(LocalEntailer(local)), LLMJudge(ask)
    judges: dict[str, Judge] = {"nli": nli, "llm": by_llm, "both": BothJudges(nli, by_llm)}
    return judges[chosen.judge]


def llm_for(chosen: Configuration, local: ModelProcess) -> LLM:
    if chosen.server is None:
        return EmbeddedLLM(local, chosen.llm)
    return _server(chosen.server, chosen.llm, json.dumps(chosen.extra_body))


@cache
def _server(server: Server, name: str, extra_body: str) -> LLM:
    """One client for a worker's life, which keeps what it has learnt."""
    timeout = settings.LLM_TIMEOUT or math.inf
    return OpenAICompatible(server, name, timeout=timeout, extra_body=json.loads(extra_body))
