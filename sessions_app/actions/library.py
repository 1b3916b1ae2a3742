"""Keeps a collection's index in step with its files."""

import hashlib
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from engine.errors import Unreadable
from engine.language import is_chinese
from engine.rules.independence import is_somebody, publisher_of_document
from engine.sources.document import Document
from engine.sources.passages import cut_passages
from engine.sources.readers import read_document
from sessions_app.errors import NotFound
from sessions_app.library import index
from sessions_app.library.files import File, files_of
from sessions_app.models import Collection, LibraryFile, SearchCall, Source, Status

# Files are saved in batches: big enough to be cheap, short enough not to keep other writers out.
_BATCH_SECONDS = 1.0
_BATCH_FILES = 500


@dataclass(frozen=True)
class _Read:
    file: File
    document: Document | None = None
    digest: str = ""
    problem: str = ""
    entry: index.Entry | None = None


def refresh(collection: Collection, progress: Callable[[float], None] = lambda _: None) -> int:
    """Reads what is new or changed, forgets what is gone, and returns how many files it read."""
    files = files_of(collection)
    stamps = dict(collection.files.values_list("location", "stamp"))
    changed = [file for file in files if stamps.get(file.location) != file.stamp]
    done = 0
    for batch in _batches(map(_read, changed)):
        _save(collection, batch)
        done += len(batch)
        progress(done / len(changed))
    gone = sorted(stamps.keys() - {file.location for file in files})
    with transaction.atomic():
        lock_collection(collection)
        for start in range(0, len(gone), _BATCH_FILES):
            _forget(collection, gone[start : start + _BATCH_FILES])
        drop_old_copies(collection)
    return len(changed)


def lock_collection(collection: Collection) -> None:
    """Until the transaction ends. Where a session is locked too, that comes first."""
    if not Collection.objects.select_for_update(no_key=True).filter(pk=collection.pk).exists():
        raise NotFound(_("You have no collection %(id)s.") % {"id": collection.pk})


def _read(file: File) -> _Read:
    try:
        document = read_document(file.location, file.read())
    except Unreadable as problem:
        return _Read(file, problem=str(problem))
    # Parsers raise anything at odd files, and one file must not stop its folder.
    except Exception as error:  # noqa: BLE001
        return _Read(file, problem=f"it is corrupt ({error!r:.120})")
    return _Read(file, document, _digest(document), entry=index.entry(cut_passages(document, 0)))


def _batches(reads: Iterable[_Read]) -> Iterator[list[_Read]]:
    batch: list[_Read] = []
    started = time.monotonic()
    for read in reads:
        batch.append(read)
        if len(batch) == _BATCH_FILES or time.monotonic() - started > _BATCH_SECONDS:
            yield batch
            batch, started = [], time.monotonic()
    if batch:
        yield batch


@transaction.atomic
def _save(collection: Collection, batch: list[_Read]) -> None:
    lock_collection(collection)
    # A file that was only touched, or that another session has just read, keeps its source.
    known = collection.files.filter(location__in=[read.file.location for read in batch])
    digests = dict(known.values_list("location", "source__digest"))
    for read in batch:
        if digests.get(read.file.location) == read.digest:
            known.filter(location=read.file.location).update(stamp=read.file.stamp)
    fresh = [read for read in batch if digests.get(read.file.location) != read.digest]
    _forget(collection, [read.file.location for read in fresh if read.file.location in digests])
    sources = _store_sources(collection, fresh)
    LibraryFile.objects.bulk_create(
        LibraryFile(
            collection=collection,
            location=read.file.location,
            stamp=read.file.stamp,
            source_id=sources.get(read.file.location),
            problem=read.problem,
            had_secrets=bool(read.document and read.document.had_secrets),
        )
        for read in fresh
    )


def _store_sources(collection: Collection, reads: list[_Read]) -> dict[str, int]:
    readable = [(read, read.document) for read in reads if read.document]
    sources = Source.objects.bulk_create(
        new_source(
            collection,
            document,
            read.file.location,
            publisher_of_document(document, read.file.location, str(collection.pk)),
        )
        for read, document in readable
    )
    pairs = zip(readable, sources, strict=True)
    index.add(collection, {source.pk: read.entry for (read, _doc), source in pairs if read.entry})
    return {source.location: source.pk for source in sources}


def new_source(collection: Collection, document: Document, location: str, publisher: str) -> Source:
    """Not yet saved."""
    return Source(
        collection=collection,
        title=document.title,
        location=location,
        digest=_digest(document),
        publisher=publisher,
        published=document.published or "",
        author=document.author[:300] if is_somebody(document.author) else "",
        doi=document.doi,
        is_chinese=is_chinese(document.text[:2000]),
        read_at=timezone.now(),
        page_starts=document.page_starts,
        text=document.text,
    )


def _digest(document: Document) -> str:
    return hashlib.sha256(document.text.encode()).hexdigest()


def _forget(collection: Collection, locations: list[str]) -> None:
    files = collection.files.filter(location__in=locations)
    index.remove(collection, [pk for pk in files.values_list("source", flat=True) if pk])
    files.delete()


def drop_old_copies(collection: Collection) -> None:
    """An old version stays while a session has read it, or could still replay a search for it."""
    lock_collection(collection)
    sessions = collection.sessions.exclude(status=Status.COMPLETED)
    if not SearchCall.objects.filter(job__session__in=sessions).exists():
        unused = collection.sources.filter(
            file=None, reading=None, evidence=None, reference=None, namesake=None
        )
        unused.only("pk").delete()
