"""Collections, their files, and searching them."""

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, File, Form, Router, Schema, UploadedFile

from sessions_app.actions import collections
from sessions_app.api.common import IDEMPOTENCY_KEY, Json, Strict, made_once, paged, user_of
from sessions_app.models import Collection, LibraryFile, Passage
from sessions_app.selectors.access import collection_numbered, library_of
from sessions_app.selectors.library import files_in, found_in, with_counts

router = Router()


class Folder(Strict):
    path: str
    primary: bool = True


class Shelf(Schema):
    id: int
    name: str
    path: str
    primary: bool
    is_indexing: bool
    readable: int
    unreadable: int


class Document(Schema):
    location: str
    title: str | None = Field(None, alias="source.title")
    problem: str


class Hit(Schema):
    collection: int = Field(alias="source.collection_id")
    location: str = Field(alias="source.location")
    title: str = Field(alias="source.title")
    heading: str
    page: int | None = Field(alias="passage.page")
    text: str


@router.get("/collections", response=list[Shelf])
@paged
def list_collections(request: HttpRequest) -> QuerySet[Collection]:
    return with_counts(library_of(user_of(request)))


@router.post("/collections", response=Shelf)
def upload(
    request: HttpRequest,
    files: File[list[UploadedFile]],
    name: Form[str] = "",
    primary: Form[bool] = True,
    key: str = IDEMPOTENCY_KEY,
) -> Collection:
    """A session can use it at once, and a search once `is_indexing` is false."""

    def make() -> int:
        return collections.read_soon(
            collections.add_uploads(user_of(request), files, primary, name)
        ).pk

    return read_collection(request, int(made_once(request, key, make)))


@router.post("/collections/folder", response=Shelf)
def add_folder(request: HttpRequest, body: Folder) -> Collection:
    """Of the server's, so only for an admin. The same path gives the same collection."""
    return read_collection(
        request, collections.add_server_folder(user_of(request), body.path, body.primary).pk
    )


@router.get("/collections/{int:collection_id}", response=Shelf)
def read_collection(request: HttpRequest, collection_id: int) -> Collection:
    return get_object_or_404(with_counts(library_of(user_of(request))), pk=collection_id)


@router.delete("/collections/{int:collection_id}")
def delete_collection(request: HttpRequest, collection_id: int) -> Json:
    collections.delete_collection(collection_numbered(user_of(request), collection_id))
    return {}


@router.post("/collections/{int:collection_id}/read", response=Shelf)
def read_again(request: HttpRequest, collection_id: int) -> Collection:
    collections.read_soon(collection_numbered(user_of(request), collection_id))
    return read_collection(request, collection_id)


@router.get("/collections/{int:collection_id}/files", response=list[Document])
@paged
def list_files(request: HttpRequest, collection_id: int) -> QuerySet[LibraryFile]:
    return files_in(collection_numbered(user_of(request), collection_id))


@router.post("/collections/{int:collection_id}/files", response=Shelf)
def upload_more(
    request: HttpRequest, collection_id: int, files: File[list[UploadedFile]]
) -> Collection:
    """A file takes the place of an earlier one of its name."""
    collections.upload_more(collection_numbered(user_of(request), collection_id), files)
    return read_collection(request, collection_id)


@router.delete("/collections/{int:collection_id}/files")
def delete_file(request: HttpRequest, collection_id: int, location: str) -> Json:
    collections.delete_file(collection_numbered(user_of(request), collection_id), location)
    return {}


@router.get("/search", response=list[Hit])
@paged
def search(request: HttpRequest, q: str, collection: int | None = None) -> list[Passage]:
    """The twenty best passages, in one collection or in all."""
    user = user_of(request)
    within = library_of(user) if collection is None else [collection_numbered(user, collection)]
    return found_in(list(within), q)
