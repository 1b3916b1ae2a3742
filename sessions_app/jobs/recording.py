"""The ports that a job hands the engine. Each stores its result at once, and a rerun replays it."""

import hashlib
import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from threading import current_thread, main_thread
from typing import Any

from django.db import connection, transaction

from engine.backends.llm.patience import patiently
from engine.ports import LLM, Reply, Request, Search
from engine.values import Passage, StepKind
from sessions_app.actions.events import announce
from sessions_app.actions.leases import check_held
from sessions_app.models import EventKind, Gap, Job, LLMCall, SearchCall, Step


@dataclass(frozen=True)
class RecordingLLM:
    job: Job
    llm: LLM
    name: str

    def complete(self, request: Request) -> Reply:
        key = _key(self.job, request.position, request.prompt, request.schema)
        with _database():
            if call := LLMCall.objects.filter(**key, replayable=True).first():
                return Reply(
                    call.reply, call.finish_reason, call.prompt_tokens, call.completion_tokens
                )
            reply, seconds = patiently(lambda: self._timed(request))
            # Stored even if the lease has been lost meanwhile: it is paid for.
            with transaction.atomic():
                LLMCall.objects.create(
                    **key,
                    llm=self.name,
                    prompt=request.prompt,
                    reply=reply.text,
                    finish_reason=reply.finish_reason,
                    prompt_tokens=reply.prompt_tokens,
                    completion_tokens=reply.completion_tokens,
                    seconds=seconds,
                )
                Job.objects.filter(pk=self.job.pk).update(deaths=0)
        return reply

    def _timed(self, request: Request) -> tuple[Reply, float]:
        check_held(self.job)
        started = time.monotonic()
        return self.llm.complete(request), time.monotonic() - started


@dataclass(frozen=True)
class RecordingSearch:
    """Replayed searches keep a rerun's prompts the same, even where documents have changed."""

    job: Job
    back_end: Search

    def search(
        self, position: str, query: str, limit: int, within: int | None = None
    ) -> list[Passage]:
        key = _key(self.job, position, query, limit, within)
        if call := SearchCall.objects.filter(**key).first():
            return [Passage(**fields) for fields in call.passages]
        check_held(self.job)
        passages = self.back_end.search(position, query, limit, within)
        SearchCall.objects.create(**key, query=query, passages=[asdict(p) for p in passages])
        return passages


@dataclass(frozen=True)
class RecordingNotebook:
    job: Job
    gaps: list[Gap] = field(default_factory=list)
    """Saved with the job's result, since a rerun may not meet them again."""
    _shown: set[tuple[str, int]] = field(default_factory=set)

    def think(self, kind: StepKind, text: str) -> None:
        key = _key(self.job, kind, text)
        with _database(), transaction.atomic():
            check_held(self.job)
            step, created = Step.objects.get_or_create(**key, kind=kind, text=text)
            if created:
                announce(self.job.session_id, EventKind.STEP, text, self.job.task_id, step)

    def gap(self, text: str, location: str = "") -> None:
        job = self.job
        self.gaps.append(Gap(session=job.session, task=job.task, location=location, text=text))

    def progress(self, text: str, fraction: float | None) -> None:
        """Shown once for every fiftieth of the way."""
        mark = (text, int((fraction or 0) * 50))
        with _database():
            check_held(self.job)
            if mark not in self._shown:
                self._shown.add(mark)
                announce(self.job.session_id, EventKind.PROGRESS, text, fraction=fraction)


def _key(job: Job, position: str, *inputs: object) -> dict[str, Any]:
    digest = hashlib.sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()
    return {"job": job, "position": position, "digest": digest}


@contextmanager
def _database() -> Iterator[None]:
    """Django opens a connection for each of the engine's threads, and would never close it."""
    try:
        yield
    finally:
        if current_thread() is not main_thread():
            connection.close()
