"""Chooses the back end behind each of the engine's ports."""

from dataclasses import dataclass, replace
from functools import cache
from threading import Semaphore

from django.conf import settings
from django.utils import timezone

from engine.ask import Asker
from engine.backends.llm.openai_compatible import OpenAICompatible
from engine.backends.llm.patience import PatientLLM
from engine.backends.llm.roles import ByRole
from engine.backends.local.client import EmbeddedLLM, LocalEntailer, LocalRanker, ModelProcess
from engine.desk import Desk
from engine.evidence.judges.both import BothJudges
from engine.evidence.judges.llm import LLMJudge
from engine.evidence.judges.nli import EntailmentJudge
from engine.options import Role, RoleOptions
from engine.ports import LLM, Judge, Reply, Request
from engine.rules.relevance import WordRanker
from sessions_app import configuration
from sessions_app.configuration import Configuration
from sessions_app.jobs.meter import Meter
from sessions_app.jobs.recording import (
    RecordingCatalogue,
    RecordingLLM,
    RecordingNotebook,
    RecordingSearch,
)
from sessions_app.library.registry import SourceRegistry
from sessions_app.library.search import LibrarySearch
from sessions_app.models import Job
from sessions_app.web.access import WebAccess, web_access
from sessions_app.web.search import WebSearch


def desk_for(job: Job, notebook: RecordingNotebook, meter: Meter) -> Desk:
    chosen, session = configuration.current(), job.session
    local = ModelProcess(settings.MODEL_PROCESS_URL, settings.MODEL_PROCESS_KEY, notebook.progress)
    # The day that it began, so that prompts are the same when it is resumed on another.
    today = timezone.localdate(session.created_at)
    slots = Semaphore(chosen.appetite.calls_at_once)
    roles = session.options.roles
    models = {
        role: replace(chosen, llm=roles.get(role, RoleOptions()).model or chosen.llm)
        for role in Role
    }
    llms = {
        role: RecordingLLM(job, _llm(one, local), one.llm, meter, slots)
        for role, one in models.items()
    }
    ask = Asker(ByRole(llms, roles), chosen.appetite, today, session.language)
    # A small model reads few passages, so they must be the right ones. That ranker knows English.
    picks_with_care = chosen.embedded and session.language in ("", "en")
    web = web_access(session)
    return Desk(
        ask=ask,
        search=RecordingSearch(job, search_for(notebook, web)),
        ranker=LocalRanker(local) if picks_with_care else WordRanker(),
        judge=_judge(chosen, local, ask),
        notebook=notebook,
        registry=SourceRegistry(session, chosen.judge_name_with(session.options)),
        catalogue=RecordingCatalogue(job, web.catalogue),
        domain=session.field,
        options=session.options,
    )


def search_for(notebook: RecordingNotebook, web: WebAccess) -> WebSearch:
    session = notebook.job.session
    collections = list(session.collections.all())
    return WebSearch(
        library=LibrarySearch([one for one in collections if not one.from_web]),
        pages=LibrarySearch([one for one in collections if one.from_web]),
        access=web,
        notebook=notebook,
        wanted=configuration.current().appetite.pages,
        domain_types=session.field.source_types,
    )


def lone_asker(local: ModelProcess, replies: list[Reply] | None = None) -> Asker:
    """For calls that belong to no session, and so store nothing. It adds each to `replies`."""
    chosen = configuration.current()
    chosen.check_installed()
    llm = _Noting(PatientLLM(_llm(chosen, local)), [] if replies is None else replies)
    return Asker(llm, chosen.appetite, timezone.localdate(), "")


def lone_judge(local: ModelProcess, replies: list[Reply] | None = None) -> Judge:
    return _judge(configuration.current(), local, lone_asker(local, replies))


def shared_models() -> ModelProcess:
    """The model process of the supervisor that started this one."""
    return ModelProcess(settings.MODEL_PROCESS_URL, settings.MODEL_PROCESS_KEY, lambda *_: None)


@dataclass(frozen=True)
class _Noting:
    llm: LLM
    replies: list[Reply]

    def complete(self, request: Request) -> Reply:
        self.replies.append(reply := self.llm.complete(request))
        return reply


def _judge(chosen: Configuration, local: ModelProcess, ask: Asker) -> Judge:
    nli, by_llm = EntailmentJudge(LocalEntailer(local)), LLMJudge(ask)
    judges: dict[str, Judge] = {"nli": nli, "llm": by_llm, "both": BothJudges(nli, by_llm)}
    return judges[chosen.judge]


def _llm(chosen: Configuration, local: ModelProcess) -> LLM:
    if chosen.embedded:
        return EmbeddedLLM(local, chosen.llm)
    return _server(chosen.url, chosen.key, chosen.llm)


@cache
def _server(url: str, key: str, name: str) -> LLM:
    """One client for a worker's life, which keeps its connections and what it has learnt."""
    return OpenAICompatible(url, key, name, timeout=settings.LLM_TIMEOUT or None)
