"""Chooses the back end behind each of the engine's ports."""

from functools import cache

from django.conf import settings
from django.utils import timezone

from engine.ask import Asker
from engine.backends.llm.openai_compatible import OpenAICompatible
from engine.backends.local.client import EmbeddedLLM, LocalEntailer, LocalRanker, ModelProcess
from engine.desk import Desk
from engine.evidence.judges.both import BothJudges
from engine.evidence.judges.llm import LLMJudge
from engine.evidence.judges.nli import EntailmentJudge
from engine.ports import LLM, Judge
from engine.rules.relevance import WordRanker
from sessions_app import configuration
from sessions_app.jobs.recording import RecordingLLM, RecordingNotebook, RecordingSearch
from sessions_app.library.search import LibrarySearch
from sessions_app.models import Job


def desk_for(job: Job, notebook: RecordingNotebook) -> Desk:
    chosen, session = configuration.current(), job.session
    local = ModelProcess(settings.MODEL_PROCESS_URL, settings.MODEL_PROCESS_KEY, notebook.progress)
    llm = (
        EmbeddedLLM(local, chosen.llm)
        if chosen.embedded
        else _server(chosen.url, settings.LLM_KEY, chosen.llm)
    )
    # The day that it began, so that prompts are the same when it is resumed on another.
    today = timezone.localdate(session.created_at)
    ask = Asker(RecordingLLM(job, llm, chosen.llm), chosen.appetite, today, session.language)
    nli, by_llm = EntailmentJudge(LocalEntailer(local)), LLMJudge(ask)
    judges: dict[str, Judge] = {"nli": nli, "llm": by_llm, "both": BothJudges(nli, by_llm)}
    # A small model reads few passages, so they must be the right ones. That ranker knows English.
    picks_with_care = chosen.embedded and session.language in ("", "en")
    return Desk(
        ask=ask,
        search=RecordingSearch(job, LibrarySearch(list(session.collections.all()))),
        ranker=LocalRanker(local) if picks_with_care else WordRanker(),
        judge=judges[chosen.judge],
        notebook=notebook,
    )


@cache
def _server(url: str, key: str, name: str) -> LLM:
    """One client for a worker's life, which keeps its connections and what it has learnt."""
    return OpenAICompatible(url, key, name)
