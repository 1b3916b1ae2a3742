"""What a user's collections hold, and the sources that their sessions have read."""

from typing import Any

from django.contrib.auth.models import User
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from engine.values import Stance, Verdict
from sessions_app.library.files import MASKED
from sessions_app.models import Collection, Evidence, LibraryFile, Passage, Reading, Session, Source
from sessions_app.models.library import FILE_ORDER
from sessions_app.selectors.hits import MAX_QUERY_CHARACTERS


def with_counts(collections: QuerySet[Collection]) -> QuerySet[Collection]:
    files = LibraryFile.objects.filter(collection=OuterRef("pk"))
    return collections.annotate(
        readable=_counted(files.filter(problem=""), "collection", Count("*")),
        unreadable=_counted(files.filter(problem__gt=""), "collection", Count("*")),
        with_warnings=_counted(files.exclude(notices="", refusal=""), "collection", Count("*")),
    )


def files_in(collection: Collection) -> QuerySet[LibraryFile]:
    files = collection.files.select_related("source").defer("source__text")
    return files.order_by(*FILE_ORDER)


def skipped_in(collection: Collection) -> list[tuple[str, str]]:
    """Each file that was left out, in whole or in part, with the cause."""
    files = collection.files.exclude(problem="", had_secrets=False, notices="", refusal="")
    return [
        (file.location, cause)
        for file in files.order_by("location")
        for cause in (file.problem, *file.warnings, MASKED * file.had_secrets)
        if cause
    ]


def notices_on_pages(session: Session) -> list[tuple[str, str]]:
    """Each web page of which a part was not read, with the cause."""
    pages = LibraryFile.objects.filter(collection__sessions=session, collection__from_web=True)
    rows = pages.exclude(notices="").order_by("pk").values_list("source__location", "notices")
    return [(location, line) for location, notices in rows for line in notices.splitlines()]


def passage_at(source: Source, start: int, end: int) -> Passage:
    """Not a stored one, since a link to it should outlive the index."""
    stored = Passage.objects.filter(source=source, start=start)
    heading = stored.values_list("heading", flat=True).first() or ""
    return Passage(source=source, start=start, text=source.text[start:end], heading=heading)


def registry_of(user: User, words: str = "") -> QuerySet[Source]:
    """Each with the number of claims that it has `confirmed` and `contradicted`."""
    own = Source.objects.filter(collection__owner=user).defer("text")
    read = Reading.objects.filter(source=OuterRef("pk"))
    quoted = Evidence.objects.filter(source=OuterRef("pk"))
    if words := words.strip()[:MAX_QUERY_CHARACTERS]:
        own = own.filter(
            Q(title__icontains=words) | Q(location__icontains=words) | Q(author__icontains=words)
        )
    upheld = quoted.filter(stance=Stance.SUPPORTS, claim__verdict=Verdict.CONFIRMED)
    against = quoted.filter(stance=Stance.CONTRADICTS)
    return (
        own.filter(Exists(read) | Exists(quoted))
        .annotate(confirmed=_claims_in(upheld), contradicted=_claims_in(against))
        .order_by("-read_at", "-pk")
    )


def _claims_in(quotes: QuerySet[Evidence]) -> Coalesce:
    return _counted(quotes, "source", Count("claim", distinct=True))


def _counted(rows: QuerySet[Any], holder: str, count: Count) -> Coalesce:
    """A subquery, so that only what the page shows is counted."""
    return Coalesce(Subquery(rows.order_by().values(holder).annotate(n=count).values("n")), 0)


def quotes_from(source: Source) -> QuerySet[Evidence]:
    return source.evidence_set.select_related("claim__task", "claim__ruled_by").order_by("-pk")
