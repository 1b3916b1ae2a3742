"""What a user's collections hold, and the sources that their sessions have read."""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db.models import Count, Exists, OuterRef, Q, QuerySet

from engine.values import Stance, Verdict
from sessions_app.library.search import LibrarySearch
from sessions_app.models import Collection, Evidence, LibraryFile, Passage, Reading, Source

_HITS = 20
_MAX_QUERY_CHARACTERS = 1000


def with_counts(collections: QuerySet[Collection]) -> QuerySet[Collection]:
    return collections.annotate(
        readable=Count("files", filter=Q(files__problem=""), distinct=True),
        unreadable=Count("files", filter=Q(files__problem__gt=""), distinct=True),
    )


def files_in(collection: Collection) -> QuerySet[LibraryFile]:
    """Those that could not be read come first."""
    files = collection.files.select_related("source").defer("source__text")
    return files.order_by("-problem", "location")


def found_in(collections: Sequence[Collection], query: str) -> list[Passage]:
    return LibrarySearch(collections).overview(query[:_MAX_QUERY_CHARACTERS], _HITS)


def registry_of(user: User, words: str = "") -> QuerySet[Source]:
    """Each with the number of claims that it has `confirmed` and `contradicted`."""
    own = Source.objects.filter(collection__owner=user).defer("text")
    read, quoted = (one.objects.filter(source=OuterRef("pk")) for one in (Reading, Evidence))
    words = words.strip()[:_MAX_QUERY_CHARACTERS]
    named = Q(title__icontains=words) | Q(location__icontains=words) | Q(author__icontains=words)
    upheld = Q(evidence__stance=Stance.SUPPORTS, evidence__claim__verdict=Verdict.CONFIRMED)
    against = Q(evidence__stance=Stance.CONTRADICTS)
    return (
        own.filter(named, Exists(read) | Exists(quoted))
        .annotate(
            confirmed=Count("evidence__claim", filter=upheld, distinct=True),
            contradicted=Count("evidence__claim", filter=against, distinct=True),
        )
        .order_by("-read_at", "-pk")
    )


def quotes_from(source: Source) -> QuerySet[Evidence]:
    return source.evidence_set.select_related("claim__task", "claim__ruled_by").order_by("-pk")
