"""Making, filling and deleting collections."""

import os
from collections.abc import Sequence
from pathlib import Path

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from engine.errors import BadInput
from sessions_app.actions.library import forget, unread_among
from sessions_app.actions.typed import checked_text
from sessions_app.actions.versions import lock_collection
from sessions_app.erasing import erase_after_commit
from sessions_app.errors import NotFound
from sessions_app.library import index
from sessions_app.library.files import MAX_FILE_BYTES, uploads_of
from sessions_app.library.reading import outdated
from sessions_app.models import UNFINISHED, Collection, LibraryFile
from sessions_app.queue import send_errand
from sessions_app.selectors.access import require_admin

Uploads = Sequence["UploadedFile[bytes]"]

_MAX_NAME_CHARACTERS = 200


@transaction.atomic
def add_folder(owner: User, named: str | Path, primary: bool | None = None) -> Collection:
    """Without `primary`, a known folder stays as it was and a new one is primary."""
    path = os.path.expanduser(named)  # noqa: PTH111 - leaves an unknown ~name alone
    if not named or not os.path.exists(path):  # noqa: PTH110 - never raises, whatever the name
        raise BadInput(
            _("There is no folder or file '%(path)s'. Check the path.") % {"path": named}
        )
    place, said = Path(path).resolve(), {} if primary is None else {"primary": primary}
    collection, _created = Collection.objects.update_or_create(
        owner=owner,
        path=str(place),
        defaults=said,
        create_defaults={"name": place.name[:_MAX_NAME_CHARACTERS], **said},
    )
    return collection


@transaction.atomic
def add_server_folder(user: User, named: str, primary: bool) -> Collection:
    """For a path that comes over the network. At the terminal, the system guards the files."""
    require_admin(user)
    return read_soon(add_folder(user, named.strip(), primary))


@transaction.atomic
def add_uploads(owner: User, uploads: Uploads, primary: bool = True, name: str = "") -> Collection:
    """Without a `name`, it is called after its files."""
    check_uploads(uploads)
    more = f" and {len(uploads) - 1} more" * (len(uploads) > 1)
    title = checked_text(name, _("The name"), _MAX_NAME_CHARACTERS) if name.strip() else ""
    collection = new_collection(owner, title or f"{uploads[0].name!s:.150}{more}", primary)
    _store(collection, uploads)
    return collection


@transaction.atomic
def upload_more(collection: Collection, uploads: Uploads) -> Collection:
    """A file takes the place of an earlier one of its name, if it can be read."""
    check_uploads(uploads)
    _check_uploaded(collection)
    lock_collection(collection)
    _store(collection, uploads)
    return read_soon(collection)


def new_collection(owner: User, name: str, primary: bool, **flags: bool) -> Collection:
    return Collection.objects.create(
        owner=owner, name=name[:_MAX_NAME_CHARACTERS], primary=primary, **flags
    )


def rename_collection(collection: Collection, name: str) -> Collection:
    collection.name = checked_text(name, _("The name"), _MAX_NAME_CHARACTERS)
    collection.save(update_fields=["name"])
    return collection


@transaction.atomic
def read_soon(collection: Collection) -> Collection:
    """So that it can be searched. A session does not depend on this, and reads what it needs."""
    collection.is_indexing = True
    collection.save(update_fields=["is_indexing"])
    send_errand("index", collection.pk)
    return collection


@transaction.atomic
def finish_reading(collection: Collection) -> None:
    """It is still being read where a file has been uploaded meanwhile."""
    lock_collection(collection)
    if collection.path or not unread_among(collection, uploads_of(collection)):
        Collection.objects.filter(pk=collection.pk).update(is_indexing=False)


def read_outdated() -> None:
    """Has workers read what earlier readers read, or nobody has. Until then, it stays as it is."""
    stale = outdated(LibraryFile.objects.filter(collection=OuterRef("pk")))
    listed = Collection.objects.filter(is_listed=True, is_indexing=False)
    never_read = listed.filter(files=None).exclude(uploads=None)
    for pk in (listed.filter(Exists(stale)) | never_read).values_list("pk", flat=True).distinct():
        send_errand("index", pk)


@transaction.atomic
def delete_file(collection: Collection, name: str) -> None:
    _check_uploaded(collection)
    _check_idle(collection)
    lock_collection(collection)
    if not collection.uploads.filter(name=name).delete()[0]:
        raise NotFound(_("This collection has no file '%(name)s'.") % {"name": name})
    forget(collection, [name])
    erase_after_commit()


@transaction.atomic
def delete_collection(collection: Collection) -> None:
    """A document that a session has read stays as long as that session, so its citations open."""
    _check_idle(collection)
    collection.path, collection.is_deleted, collection.is_listed = "", True, False
    collection.save()
    collection.uploads.all().delete()
    if not drop_if_unused(collection):
        forget(collection, list(collection.files.values_list("location", flat=True)))
    erase_after_commit()


def drop_if_unused(collection: Collection) -> bool:
    """One that is in nobody's library, once no session has it."""
    if collection.sessions.exists() or collection.is_listed:
        return False
    index.drop(collection)
    collection.delete()
    return True


def _store(collection: Collection, uploads: Uploads) -> None:
    names: set[str] = set()
    for number, upload in enumerate(uploads, 1):
        name = f"{number}/{upload.name}" if upload.name in names else str(upload.name)
        names.add(name)
        collection.uploads.create(name=name, size=upload.size or 0, content=upload.read())


def check_uploads(uploads: Uploads) -> None:
    if not uploads:
        raise BadInput(_("Choose at least one file."))
    for upload in uploads:
        if (upload.size or 0) > MAX_FILE_BYTES:
            raise BadInput(
                _("%(name)s is over the limit of 50 MB. Split it.") % {"name": upload.name}
            )


def _check_uploaded(collection: Collection) -> None:
    if collection.path:
        raise BadInput(_("This collection is a folder on the server. Change its files there."))


def _check_idle(collection: Collection) -> None:
    if session := collection.sessions.filter(status__in=UNFINISHED).first():
        raise BadInput(
            _("The session %(id)s still needs these documents. Let it finish, or cancel it.")
            % {"id": session.pk}
        )
