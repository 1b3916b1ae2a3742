"""The ports that a job hands the engine. Each stores its result at once, and a rerun replays it."""

import hashlib
import json
import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from itertools import starmap
from threading import Semaphore
from typing import Any

from django.db import transaction

from engine.backends.llm.patience import patiently
from engine.errors import Hiccup
from engine.language import estimate_tokens
from engine.options import Transparency
from engine.pipeline import Work
from engine.ports import LLM, Catalogue, Reply, Request, Search
from engine.values import Passage, Section, StepKind
from engine.works.values import Finding, Lookup, Mention
from sessions_app.actions.events import announce
from sessions_app.actions.leases import check_held, hold
from sessions_app.actions.parking import park
from sessions_app.database import borrowed_connection
from sessions_app.jobs.meter import Meter
from sessions_app.jobs.turns import turn
from sessions_app.models import EventKind, Gap, Job, LLMCall, SearchCall, Source, Step
from sessions_app.selectors.findings import filtered_in
from sessions_app.storage import steadily


@dataclass(frozen=True)
class RecordingLLM:
    job: Job
    llm: LLM
    name: str
    meter: Meter
    slots: Semaphore
    """Bounds the job's calls in flight, however its phases nest their overlapping."""
    max_calls: int
    """The bound on those of all workers, or 0."""

    def complete(self, request: Request) -> Reply:
        key = _key(self.job, request.position, request.prompt, request.schema)
        if stored := self._stored(key):
            return stored
        try:
            with self.slots, self.meter.allowance(request) as (allowed, shortened_by):
                attempt = partial(self._call, key, allowed, bool(shortened_by))
                call = patiently(attempt, allowed.deadline)
        except Hiccup:
            if time.monotonic() < allowed.deadline:
                raise
            return self.complete(request)  # which meets the cap on time, unless it has been raised
        if not call.replayable:
            self.meter.refuse(shortened_by)
        return call.value

    @steadily
    def _stored(self, key: dict[str, Any]) -> Reply | None:
        calls = LLMCall.objects.filter(replayable=True)
        if self.job.kind == Work.REPORT:  # one that met a cap gives way to a new job
            calls = calls.filter(job__session=self.job.session_id, job__kind=Work.REPORT)
        else:
            calls = calls.filter(job=self.job)
        calls = calls.filter(position=key["position"], digest=key["digest"])
        return call.value if (call := calls.first()) else None

    def _call(self, key: dict[str, Any], request: Request, is_shortened: bool) -> LLMCall:
        with turn(self.job, self.max_calls, request.deadline):
            steadily(check_held)(self.job)
            started = time.monotonic()
            reply = self.llm.complete(request)
            seconds = time.monotonic() - started - reply.waited
            is_cut = is_shortened and reply.finish_reason == "length"
            return self._store(key | {"replayable": not is_cut, "seconds": seconds}, request, reply)

    @steadily
    def _store(self, columns: dict[str, Any], request: Request, reply: Reply) -> LLMCall:
        """Even if the lease has been lost meanwhile: it is paid for."""
        # Some servers report no usage, and a cap must hold there too.
        read = reply.prompt_tokens or estimate_tokens(request.prompt)
        written = reply.completion_tokens or estimate_tokens(reply.text)
        price = self.job.session.price
        rest = {
            "llm": self.name,
            "prompt": request.prompt,
            "reply": reply.text,
            "finish_reason": reply.finish_reason,
            "prompt_tokens": read,
            "completion_tokens": written,
            "reasoning_tokens": min(reply.reasoning_tokens, written),
            "dollars": price.of(read, written) if price else None,
        }
        # It is there already if the database went down between its commit and saying so.
        return LLMCall.objects.get_or_create(**columns, defaults=rest)[0]


@dataclass(frozen=True)
class RecordingSearch:
    """Replayed searches keep a rerun's prompts the same, even where documents have changed.

    A source never changes, so what is read of one by its sections is not stored.
    """

    job: Job
    back_end: Search

    @property
    def reaches_out(self) -> bool:
        return self.back_end.reaches_out

    @borrowed_connection()
    def gather(self, position: str, query: str, language: str, sites: Sequence[str] = ()) -> None:
        key = _key(self.job, position, query, language, sites)
        if not SearchCall.objects.filter(**key).exists():
            check_held(self.job)
            self.back_end.gather(position, query, language, sites)
            SearchCall.objects.create(**key, query=query, passages=[])

    @borrowed_connection()
    def search(
        self, position: str, query: str, limit: int, within: int | None = None
    ) -> list[Passage]:
        key = _key(self.job, position, query, limit, within)
        if call := SearchCall.objects.filter(**key).first():
            return [Passage(**fields) for fields in call.passages]
        check_held(self.job)
        spare = filtered_in(self.job.session).count()
        passages = self._unfiltered(self.back_end.search(position, query, limit + spare, within))
        del passages[limit:]
        SearchCall.objects.create(**key, query=query, passages=[asdict(p) for p in passages])
        return passages

    @borrowed_connection()
    def contents(self, source: int) -> list[Section]:
        return self.back_end.contents(source)

    @borrowed_connection()
    def section(self, source: int, section: Section) -> list[Passage]:
        return self._unfiltered(self.back_end.section(source, section))

    @borrowed_connection()
    def around(self, passage: Passage, characters: int) -> list[Passage]:
        return self._unfiltered(self.back_end.around(passage, characters))

    def among(self, source_types: Sequence[str]) -> Search:
        return replace(self, back_end=self.back_end.among(source_types))

    def _unfiltered(self, passages: Sequence[Passage]) -> list[Passage]:
        """Without those that the provider's content filter has refused."""
        refused = list(filtered_in(self.job.session).values_list("source", "start", "end"))
        return [
            passage
            for passage in passages
            if not any(
                passage.source == source and passage.start < end and start < passage.end
                for source, start, end in refused
            )
        ]


@dataclass(frozen=True)
class RecordingCatalogue:
    """An answer holds for the whole session. What could not be checked is tried again."""

    job: Job
    back_end: Catalogue

    @borrowed_connection()
    def look_up(self, mention: Mention) -> Lookup:
        works, key = self.job.session.works, _key(self.job, "", asdict(mention))["digest"]
        known = works.filter(key=key).first()
        if self.job.kind == Work.SALVAGE and not known:
            lookup = Lookup(Finding.UNCHECKED, "the session was cut short")
        elif known and (known.finding != Finding.UNCHECKED or self.job.kind == Work.SALVAGE):
            return known.value
        else:
            check_held(self.job)
            lookup = self.back_end.look_up(mention)
        works.update_or_create(key=key, defaults={"name": mention.name, **asdict(lookup)})
        return lookup


@dataclass(frozen=True)
class RecordingNotebook:
    job: Job
    task_id: int | None
    gaps: list[Gap] = field(default_factory=list)
    """Saved with the job's result, since a rerun may not meet them again."""
    cycle: int | None = None
    branch: str = ""
    basis: tuple[int, ...] = ()
    _shown: set[tuple[str, int]] = field(default_factory=set)

    def about(self, task: int) -> "RecordingNotebook":
        return replace(self, task_id=task)

    def after(self, *steps: int | None) -> "RecordingNotebook":
        return replace(self, basis=tuple(filter(None, steps)))

    def on_branch(self, name: str) -> "RecordingNotebook":
        return replace(self, branch=name)

    @steadily
    def observe(self, text: str, passages: Sequence[Passage]) -> int:
        sources = [passage.source for passage in passages]
        is_private = Source.objects.filter(pk__in=sources, collection__from_web=False).exists()
        shared_text = "Looking at private documents." if is_private else ""
        return self._step(StepKind.OBSERVATION, text, None, shared_text)

    @steadily
    def think(self, kind: StepKind, text: str, confidence: float | None = None) -> int:
        return self._step(kind, text, confidence, "")

    @transaction.atomic
    def _step(self, kind: StepKind, text: str, confidence: float | None, shared_text: str) -> int:
        hold(self.job)
        key = _key(self.job, kind, text, self.task_id, self.branch)
        place = {"task_id": self.task_id, "cycle": self.cycle, "branch": self.branch}
        columns = {
            "kind": kind,
            "text": text,
            "shared_text": shared_text,
            "confidence": confidence,
            "tokens": estimate_tokens(text),
        }
        step, created = Step.objects.get_or_create(**key, defaults=place | columns)
        if created and self.basis:
            step.depends_on.add(*self.basis)
        if created and self.job.session.options.thinking.transparency is Transparency.FULL:
            announce(
                self.job.session_id,
                EventKind.STEP,
                text,
                self.task_id,
                step,
                shared_text=shared_text,
            )
        return step.pk

    def gap(self, text: str, location: str = "") -> None:
        job, task = self.job, self.task_id
        self.gaps.append(
            Gap(session=job.session, job=job, task_id=task, location=location, text=text)
        )

    @steadily
    def filtered(self, passage: Passage) -> None:
        source = Source.objects.only("location").get(pk=passage.source)
        self.gaps.append(
            Gap(
                session=self.job.session,
                job=self.job,
                location=source.location,
                text=f"the model provider's content filter refused a passage of {passage.place}",
                source=source,
                start=passage.start,
                end=passage.end,
            )
        )

    @steadily
    @transaction.atomic
    def park(self, question: str) -> None:
        hold(self.job)
        park(self.job.session, question)

    @borrowed_connection()
    def progress(self, text: str, fraction: float | None, shared_text: str = "") -> None:
        """Shown once for every fiftieth of the way, however often the job is run."""
        check_held(self.job)
        if not self._shown and self.job.token > 1:
            told = self.job.session.events.filter(kind=EventKind.PROGRESS)
            self._shown.update(starmap(_mark, told.values_list("text", "fraction")))
        if (mark := _mark(text, fraction)) not in self._shown:
            self._shown.add(mark)
            announce(
                self.job.session_id,
                EventKind.PROGRESS,
                text,
                fraction=fraction,
                shared_text=shared_text,
            )


def _mark(text: str, fraction: float | None) -> tuple[str, int]:
    return text, int((fraction or 0) * 50)


def _key(job: Job, position: str, *inputs: object) -> dict[str, Any]:
    digest = hashlib.sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()
    return {"job": job, "position": position, "digest": digest}
