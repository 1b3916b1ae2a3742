"""Which version of each file a search may find: the newest, or the one that a session has kept."""

from collections.abc import Iterable

from django.db.models import Exists, OuterRef, Q, QuerySet

from sessions_app.models import KeptVersion, Passage, Source


def old_versions(sources: Iterable[int]) -> set[int]:
    return set(Source.objects.filter(pk__in=sources, file=None).values_list("pk", flat=True))


def versions_for(session_id: str) -> QuerySet[Source]:
    """All that the session may search."""
    kept = KeptVersion.objects.filter(
        Exists(Passage.objects.filter(source=OuterRef("source"))), session=session_id
    )
    # A file that was deleted is no longer searched, and may come back with the text that it had.
    deleted = KeptVersion.objects.filter(session=session_id).exclude(
        source__digest=OuterRef("digest")
    )
    same_file = Q(source__collection=OuterRef("collection"), source__location=OuterRef("location"))
    is_new_to_it = ~Exists(kept.filter(same_file)) & ~Exists(deleted.filter(same_file))
    return Source.objects.filter(
        (Q(file__isnull=False) & is_new_to_it) | Q(pk__in=kept.values("source")),
        collection__sessions=session_id,
    )


def other_versions(session_id: str, sources: Iterable[int]) -> set[int]:
    """Those among these sources that the session must not find."""
    found = set(sources)
    usable = versions_for(session_id).filter(pk__in=found)
    return found - set(usable.values_list("pk", flat=True))
