"""Stores each web page that a session reads, or why it could not, as soon as that is known."""

from django.db import transaction

from engine.rules.independence import is_primary, publisher_of
from engine.sources.passages import cut_passages
from engine.text.secrets import masked
from engine.values import Provenance
from engine.web.copies import fingerprint, is_copy
from engine.web.kinds import kind_of_page
from engine.web.urls import canonical
from engine.web.values import Page, SourceKind
from sessions_app.actions.collections import new_collection
from sessions_app.actions.events import locked
from sessions_app.actions.gaps import announce_gap
from sessions_app.actions.library import new_source
from sessions_app.actions.versions import lock_collection
from sessions_app.database import borrowed_connection
from sessions_app.library import index, originals
from sessions_app.library.reading import notices_of
from sessions_app.models import Job, Session, Source

_OPENING = 300  # characters, in which a publisher's own announcement names it


def open_pages(session: Session) -> None:
    session.pages = new_collection(
        session.owner, f"Pages of {session}", False, from_web=True, is_listed=False
    )
    session.save(update_fields=["pages"])
    session.collections.add(session.pages)


@borrowed_connection()
def save_page(session: Session, asked_for: str, page: Page) -> int | None:
    """Its source's id, or None for a copy of a stored page. An audit keeps copies too."""
    pages, document = session.pages, page.document
    assert pages
    source = new_source(pages, document, masked(page.url), publisher_of(page.url))
    source.kind = kind_of_page(page.url, document) or ""
    source.form, source.read_at = page.form, page.read_at
    mark = fingerprint(document.text)
    entry = index.entry(cut_passages(document, 0))
    # Whoever may see the session may have its pages, so none is kept that a secret is part of.
    is_open = page.body and not document.had_secrets and source.location == page.url
    original = originals.fetched(page) if is_open else None
    with transaction.atomic():
        lock_collection(pages)
        file, is_new = pages.files.get_or_create(location=canonical(asked_for))
        alike = pages.sources.filter(file__stamp=mark)
        if is_new and (session.is_audit or not any(_repeats(source, other) for other in alike)):
            source.save()
            index.add(pages, {source.pk: entry})
            file.source, file.stamp, file.notices = source, mark, notices_of(document)
            file.save()
            if original:
                original.source = source
                original.save()
    return file.source_id


def _repeats(new: Source, earlier: Source) -> bool:
    """The original is still worth having when a reprint came first."""
    is_original = _is_first_hand(new) and not _is_first_hand(earlier)
    return not is_original and is_copy(new.text, earlier.text)


def _is_first_hand(source: Source) -> bool:
    provenance = Provenance(source.publisher, source.kind == SourceKind.PRIMARY)
    return is_primary(provenance, f"{source.title} {source.text[:_OPENING]}")


@borrowed_connection()
@transaction.atomic
def save_unread(job: Job, url: str, cause: str) -> None:
    assert job.session.pages
    files = job.session.pages.files
    if files.get_or_create(location=canonical(url), defaults={"problem": cause})[1]:
        note_unreached(job, url, cause)


@borrowed_connection()
@transaction.atomic
def note_unreached(job: Job, location: str, cause: str) -> None:
    """Once for each page or service, however many searches meet it."""
    locked(job.session_id)
    if not job.session.gaps.filter(location=masked(location)).exists():
        note_gap(job, location, cause)


@borrowed_connection()
@transaction.atomic
def note_gap(job: Job, location: str, cause: str) -> None:
    """Once, whatever else is noted of that file or page."""
    locked(job.session_id)
    location = masked(location)
    if not job.session.gaps.filter(location=location, text=cause).exists():
        announce_gap(job.session.gaps.create(job=job, location=location, text=cause))
