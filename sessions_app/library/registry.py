"""The source registry: who stands behind each source, and what its owner has had verified."""

from dataclasses import dataclass, field, replace
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from engine import values
from engine.rules.independence import is_primary
from engine.thinking import values as thinking
from engine.values import Assessment, Provenance, Ruling, Verdict
from engine.web.urls import host_of
from engine.web.values import SourceKind
from sessions_app.database import borrowed_connection
from sessions_app.library.files import now_skipped
from sessions_app.library.report_copies import IS_THE_REPORT
from sessions_app.library.versions import versions_for
from sessions_app.models import Claim, Memory, Session, Source
from sessions_app.selectors.disclosure import relative_name
from sessions_app.selectors.findings import claim_rows
from sessions_app.selectors.plans import confirmed_in

GOOD_FOR = timedelta(days=30)

_MOST_MEMORIES = 1000


@dataclass(frozen=True)
class SourceRegistry:
    session: Session
    judge: str
    _provenance: dict[int, Provenance] = field(default_factory=dict)

    def provenance(self, source: int) -> Provenance:
        if source not in self._provenance:
            self._provenance[source] = self._looked_up(source)
        return self._provenance[source]

    @borrowed_connection()
    def _looked_up(self, pk: int) -> Provenance:
        source = Source.objects.select_related("collection").defer("text").get(pk=pk)
        host = host_of(source.location) if source.is_page else source.publisher
        first_hand = (
            source.collection.primary
            or source.kind == SourceKind.PRIMARY
            or any(authority.owns(host) for authority in self.session.field.authorities)
        )
        name = relative_name(source.location, [source.collection.path])
        return Provenance(
            source.publisher,
            first_hand,
            source.published,
            source.location,
            source.kind,
            name,
            source.digest,
        )

    @borrowed_connection()
    def languages(self) -> list[str]:
        own = self._library().filter(collection__from_web=False)
        scripts = own.values_list("is_chinese", flat=True).distinct()
        return sorted("zh" if is_chinese else "en" for is_chinese in scripts)

    @borrowed_connection()
    def memories(self) -> list[thinking.Memory]:
        """Only those from before it began, so that its prompts are the same when it is resumed."""
        session = self.session
        earlier = Memory.objects.filter(owner=session.owner_id, created_at__lt=session.created_at)
        if session.web:  # what was learnt without the web must not steer a web search
            earlier = earlier.filter(session__web=True)
        own = Source.objects.filter(collection__owner=session.owner_id)
        skipped = now_skipped(own.filter(location__in=earlier.values("source")))
        earlier = earlier.exclude(source__in=own.filter(pk__in=skipped).values("location"))
        return [row.value for row in earlier[:_MOST_MEMORIES]]

    @borrowed_connection()
    def inherited(self) -> list[values.Claim]:
        findings = confirmed_in(self.session.follows).filter(relevant=True)
        recalled = {text: self.recall(text) for text in findings.values_list("text", flat=True)}
        return [
            values.Claim(text, found.evidence[0].quote, found)
            for text, found in recalled.items()
            if found
        ]

    @borrowed_connection()
    def recall(self, statement: str) -> Assessment | None:
        earlier = self._verified().filter(text=statement).order_by("-judged_at").first()
        if earlier is None:
            return None
        evidence = []
        for row in earlier.evidence.all():
            # By hash, so that a file which was moved or uploaded again is still the same source.
            same = self._library().filter(digest=row.source.digest)
            source = same.exclude(pk__in=now_skipped(same)).values_list("pk", flat=True).first()
            if source is None:
                return None
            primary = is_primary(self.provenance(source), statement)
            quote = replace(row.passage, source=source)
            evidence.append(replace(row.value, quote=quote, primary=primary))
        # A document that has joined the library since may disagree, so that is looked for again.
        return replace(
            earlier.assessment,
            evidence=tuple(evidence),
            cross_checked=not self._has_news(earlier),
            recalled=earlier.pk,
        )

    @borrowed_connection()
    def report_copies(self) -> list[int]:
        met = self.session.gaps.filter(text=IS_THE_REPORT).values("location")
        copies = self._library().filter(location__in=met).exclude(text=self.session.audited.text)
        return list(dict(copies.order_by("pk").values_list("digest", "pk")).values())

    def _verified(self) -> QuerySet[Claim]:
        return (
            claim_rows()
            .filter(task__session__owner=self.session.owner_id, judge=self.judge, recalled=None)
            .filter(verdict=Verdict.CONFIRMED, cross_checked=True, conflicts=None)
            .filter(judged_at__gt=timezone.now() - GOOD_FOR)
            .exclude(task__session=self.session)
            .exclude(ruling=Ruling.REJECTED)
        )

    def _library(self) -> QuerySet[Source]:
        return versions_for(self.session.pk)

    def _has_news(self, earlier: Claim) -> bool:
        searched = Source.objects.filter(
            collection__sessions__tasks=earlier.task_id, read_at__lte=earlier.judged_at
        )
        return self._library().exclude(digest__in=searched.values("digest")).exists()
