"""Keeps a collection's index in step with its files."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import PurePath
from typing import NamedTuple

from django.db import transaction
from django.utils import timezone

from engine.language import is_chinese
from engine.rules.independence import is_somebody, publisher_of_document
from engine.sources.document import Document
from sessions_app.actions.versions import drop_old_copies, keep_for_sessions, lock_collection
from sessions_app.library import index, reading
from sessions_app.library.files import File, files_of, uploads_of
from sessions_app.library.originals import digest_of, packed
from sessions_app.library.reading import BATCH_FILES, Read
from sessions_app.models import Collection, LibraryFile, Original, Source

Seen = Mapping[str, tuple[str, str]]
"""By location, the stamp and the readers that a file had when its collection was listed."""

_KNOWN_COLUMNS = (
    *("location", "stamp", "readers"),
    *("source", "source__digest", "source__original__digest"),
)


class _Known(NamedTuple):
    """A file as it was last read."""

    location: str
    stamp: str
    readers: str
    source_id: int | None
    text_digest: str | None
    file_digest: str | None


def refresh(collection: Collection, progress: Callable[[float], None] = lambda _: None) -> int:
    """Reads what is new or changed, forgets what is gone, and returns how many files it read."""
    total = 0
    while True:
        # Before the listing, or a file that another worker adds meanwhile would seem to be gone.
        seen, files = _seen(collection), files_of(collection)
        _forget_gone(collection, seen, files)
        changed, done, saved = unread_among(collection, files), 0, 0
        for batch in reading.read_in_batches(changed):
            saved += _save(collection, seen, batch)
            done += len(batch)
            progress(done / len(changed))
        total += saved
        if saved == done:  # or else some were overtaken, and may have changed again
            return total


def unread_among(collection: Collection, files: Sequence[File]) -> list[File]:
    up_to_date = collection.files.exclude(pk__in=reading.outdated(collection.files.all()))
    stamps = dict(up_to_date.values_list("location", "stamp"))
    return [file for file in files if stamps.get(file.location) != file.stamp]


def _seen(collection: Collection, locations: Sequence[str] | None = None) -> Seen:
    rows = collection.files.values_list("location", "stamp", "readers")
    chosen = rows if locations is None else rows.filter(location__in=locations)
    return {location: (stamp, readers) for location, stamp, readers in chosen}


@transaction.atomic
def _forget_gone(collection: Collection, seen: Seen, files: Sequence[File]) -> None:
    lock_collection(collection)
    gone = seen.keys() - {file.location for file in files}
    now = _seen(collection) if gone else {}
    forget(collection, sorted(one for one in gone if now.get(one) == seen[one]))


def forget(collection: Collection, locations: Sequence[str]) -> None:
    """No version of these files is searched or handed out any more. Quoted text stays."""
    for start in range(0, len(locations), BATCH_FILES):
        some = locations[start : start + BATCH_FILES]
        files = collection.files.filter(location__in=some)
        keep_for_sessions(collection, [pk for pk in files.values_list("source", flat=True) if pk])
        files.delete()
        _withdraw(collection, some)
    drop_old_copies(collection)


def _withdraw(collection: Collection, locations: Sequence[str]) -> None:
    versions = collection.sources.filter(location__in=locations)
    index.remove(collection, list(versions.values_list("pk", flat=True)))
    Original.objects.filter(source__in=versions).update(content=None)


@transaction.atomic
def _save(collection: Collection, seen: Seen, batch: list[Read]) -> int:
    """Returns how many of them were still news."""
    lock_collection(collection)
    reads = _not_overtaken(collection, seen, batch)
    rows = collection.files.filter(location__in=[read.file.location for read in reads])
    known = {row.location: row for row in map(_Known._make, rows.values_list(*_KNOWN_COLUMNS))}
    pairs = [(read, known[read.file.location]) for read in reads if read.file.location in known]
    _add_missing_originals(pairs)
    same = {row.location: row.source_id for read, row in pairs if _is_unchanged(read, row)}
    replaced = [row.source_id for _, row in pairs if row.source_id and row.location not in same]
    if replaced:
        keep_for_sessions(collection, replaced)
    rows.delete()
    _withdraw(collection, [read.file.location for read in reads if read.file.is_private])
    sources = same | _store_sources(collection, [r for r in reads if r.file.location not in same])
    readers = reading.readers_in_use()
    LibraryFile.objects.bulk_create(
        _row(collection, read, sources.get(read.file.location), readers) for read in reads
    )
    if pairs:
        drop_old_copies(collection)
    for read in reads:
        if read.newest.earlier:
            _drop_other_uploads(collection, read)
    return len(reads)


def _not_overtaken(collection: Collection, seen: Seen, batch: list[Read]) -> list[Read]:
    """While a large file is read, it may be deleted, or a small one may take its place."""
    collection.refresh_from_db(fields=["path"])
    now = _seen(collection, [read.file.location for read in batch])
    reads = [one for one in batch if now.get(one.file.location) == seen.get(one.file.location)]
    if collection.path:
        return reads
    newest = {file.location: file.stamp for file in uploads_of(collection)}
    return [one for one in reads if newest.get(one.file.location) == one.newest.stamp]


def _is_unchanged(read: Read, row: _Known) -> bool:
    """A file that was only touched keeps its source. New readers may find new headings in it."""
    is_same = _has_same_text(read, row) and row.file_digest == read.digest
    return is_same and row.readers in reading.TODAYS_READERS


def _has_same_text(read: Read, row: _Known) -> bool:
    return read.document is not None and row.text_digest == _digest(read.document)


def _add_missing_originals(pairs: Sequence[tuple[Read, _Known]]) -> None:
    """Release 0.1.0 did not note which file it read. One that has not changed since is that."""
    Original.objects.bulk_create(
        _original(row.source_id, read)
        for read, row in pairs
        if row.source_id and read.digest and not row.file_digest
        if row.stamp == read.file.stamp or _has_same_text(read, row)
    )


def _original(source: int, read: Read) -> Original:
    return Original(source_id=source, name=PurePath(read.file.location).name, digest=read.digest)


def _row(collection: Collection, read: Read, source: int | None, readers: str) -> LibraryFile:
    row = LibraryFile(
        collection=collection,
        location=read.file.location,
        stamp=read.file.stamp,
        readers=readers,
        source_id=source,
    )
    if read.document is None:
        row.problem = read.problem
    else:
        row.had_secrets, row.notices = read.document.had_secrets, reading.notices_of(read.document)
        row.refusal = read.problem
    return row


def _drop_other_uploads(collection: Collection, read: Read) -> None:
    """One that an old version was read from becomes that version's original."""
    location = read.file.location
    originals = Original.objects.filter(source__collection=collection, source__location=location)
    wanting = originals.filter(content=None).exclude(digest=read.digest)
    others = collection.uploads.filter(name=location).exclude(pk=int(read.file.stamp))
    for upload in others.iterator(1) if wanting.exists() else ():
        content = bytes(upload.content)
        if (same := wanting.filter(digest=digest_of(content))).exists():
            same.update(content=packed(content))
    others.delete()


def _store_sources(collection: Collection, reads: list[Read]) -> dict[str, int]:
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
    stored = {source.pk: read for (read, _), source in zip(readable, sources, strict=True)}
    index.add(collection, {pk: read.entry for pk, read in stored.items() if read.entry})
    Original.objects.bulk_create(_original(pk, read) for pk, read in stored.items())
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
        ocr_pages=document.ocr_pages,
        text=document.text,
    )


def _digest(document: Document) -> str:
    return digest_of(document.text.encode())
