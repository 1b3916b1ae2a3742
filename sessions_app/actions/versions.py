"""Keeps an old version of a file for the sessions that began on it, and for no longer."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext as _

from engine.pipeline import Work
from sessions_app.errors import NotFound
from sessions_app.library import index
from sessions_app.library.versions import other_versions
from sessions_app.models import (
    Collection,
    Evidence,
    Job,
    JobState,
    KeptVersion,
    Original,
    Passage,
    Reading,
    Reference,
    SearchCall,
    Session,
    Status,
)

# Each row that shows a session to have read a source, with the way from it to that session.
_USES = (
    (Reading.objects, "task__session"),
    (Evidence.objects, "claim__task__session"),
    (Reference.objects, "session"),
)


def lock_collection(collection: Collection) -> None:
    """Until the transaction ends. Where a session is locked too, that comes first."""
    if not Collection.objects.select_for_update(no_key=True).filter(pk=collection.pk).exists():
        raise NotFound(_("You have no collection %(id)s.") % {"id": collection.pk})


def keep_for_sessions(collection: Collection, sources: Sequence[int]) -> None:
    """Call it just before these sources stop being their files' newest versions.

    A finished session keeps only what it has read, for when it is revised or taken further.
    """
    wanted = defaultdict(set, {session: set(sources) for session in _under_way(collection)})
    for rows, to_session in _USES:
        uses = rows.filter(source__in=sources).order_by().values_list(to_session, "source")
        for session, source in uses.distinct():
            wanted[session].add(source)
    KeptVersion.objects.bulk_create(
        KeptVersion(session_id=session, source_id=source)
        for session, own in wanted.items()
        for source in own - other_versions(session, own)  # it may have kept an earlier one
    )


def _under_way(collection: Collection) -> list[str]:
    """The unfinished sessions that are past reading their library."""
    has_read = Job.objects.filter(
        session=OuterRef("pk"), kind__in=(Work.INDEX, Work.GATHER), state=JobState.DONE
    )
    has_searched = SearchCall.objects.filter(job__session=OuterRef("pk"))
    unfinished = collection.sessions.exclude(status=Status.COMPLETED)
    begun = unfinished.filter(Exists(has_read) | Exists(has_searched))
    return list(begun.values_list("pk", flat=True))


def release_versions(session: Session) -> None:
    """Call it once the session is completed."""
    kept = session.kept_versions.values("source__collection")
    for collection in Collection.objects.filter(pk__in=kept).order_by("pk"):
        drop_old_copies(collection)


def drop_old_copies(collection: Collection) -> None:
    """An old version stays while a session has read it, or could still replay a search for it."""
    lock_collection(collection)
    _release_unread(collection)
    old = collection.sources.filter(file=None, kept=None)
    indexed = old.filter(Exists(Passage.objects.filter(source=OuterRef("pk"))))
    index.remove(collection, list(indexed.values_list("pk", flat=True)))
    unused = old.filter(reading=None, evidence=None, reference=None, namesake=None)
    Original.objects.filter(source__in=unused).delete()
    sessions = collection.sessions.exclude(status=Status.COMPLETED)
    if not SearchCall.objects.filter(job__session__in=sessions).exists():
        unused.only("pk").delete()


def _release_unread(collection: Collection) -> None:
    """Where the session that kept it is completed, or the file has been deleted."""
    is_deleted = ~Exists(Passage.objects.filter(source=OuterRef("source")))
    unread = KeptVersion.objects.filter(
        Q(session__status=Status.COMPLETED) | is_deleted, source__collection=collection
    )
    for rows, session in _USES:
        read = rows.filter(source=OuterRef("source"), **{session: OuterRef("session")})
        unread = unread.exclude(Exists(read))
    unread.delete()
