"""Which version of each file a search may find: the newest, or the one that a session has kept."""

from collections.abc import Iterable

from django.db.models import Exists, OuterRef, Q, QuerySet

from sessions_app.models import KeptVersion, LibraryFile, Passage, Source


def old_versions(sources: Iterable[int]) -> set[int]:
    return set(Source.objects.filter(pk__in=sources, file=None).values_list("pk", flat=True))


def versions_for(session_id: str) -> QuerySet[Source]:
    """All that the session may search."""
    kept = KeptVersion.objects.filter(session=session_id)
    is_indexed = Exists(Passage.objects.filter(source=OuterRef("source")))
    newest = LibraryFile.objects.filter(
        collection=OuterRef("source__collection"), location=OuterRef("source__location")
    ).exclude(source=None)
    # A file that was deleted is no longer searched, and may come back with the text that it had.
    is_back = Exists(newest.filter(source__digest=OuterRef("source__digest")))
    later = kept.filter(Exists(newest), is_indexed | ~is_back).values(later=newest.values("source"))
    return Source.objects.filter(
        (Q(file__isnull=False) & ~Q(pk__in=later))
        | Q(pk__in=kept.filter(is_indexed).values("source")),
        collection__sessions=session_id,
    )


def other_versions(session_id: str, sources: Iterable[int]) -> set[int]:
    """Those among these sources that the session must not find."""
    found = set(sources)
    usable = versions_for(session_id).filter(pk__in=found)
    return found - set(usable.values_list("pk", flat=True))
