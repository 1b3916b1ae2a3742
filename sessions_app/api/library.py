"""Collections, their files, and searching them."""

from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, File, Form, Router, Schema, UploadedFile

from sessions_app.actions import collections
from sessions_app.api.common import IDEMPOTENCY_KEY, Json, Strict, made_once, paged, user_of
from sessions_app.models import Collection, LibraryFile
from sessions_app.selectors.access import collection_numbered, library_of
from sessions_app.selectors.hits import Hit, hits_in, meaning_in
from sessions_app.selectors.library import files_in, with_counts

router = Router()


class Folder(Strict):
    path: str
    primary: bool = True


class Renaming(Strict):
    name: str


class Shelf(Schema):
    id: int
    name: str
    path: str
    primary: bool
    is_indexing: bool
    is_missing: bool = Field(description="Its folder is no longer there.")
    readable: int
    unreadable: int
    with_warnings: int
    embedded: float | None = Field(description="The share that can be searched by meaning.")
    embedding_problem: str = Field(description="Why the rest is searched by words alone.")

    @staticmethod
    def resolve_embedded(collection: Collection) -> float | None:
        return meaning.share if (meaning := meaning_in([collection])) else None

    @staticmethod
    def resolve_embedding_problem(collection: Collection) -> str:
        return meaning.problem if (meaning := meaning_in([collection])) else ""


class Document(Schema):
    location: str
    title: str | None = Field(None, alias="source.title")
    source: int | None = Field(alias="source_id")
    problem: str
    warnings: list[str] = Field(description="Parts that were not read, and a refused upload.")


class Result(Schema):
    collection: int = Field(alias="row.source.collection_id")
    source: int = Field(alias="row.source_id")
    location: str = Field(alias="row.source.location")
    title: str = Field(alias="row.source.title")
    heading: str = Field(alias="row.heading")
    lead: str = Field(alias="row.lead")
    page: int | None
    ocr: bool = Field(alias="row.by_ocr")
    text: str = Field(alias="row.text")
    matches: list[tuple[int, int]] = Field(description="The query's words, by offsets in `text`.")
    excerpt: str
    url: str = Field(description="The page that opens it in its document.")

    @staticmethod
    def resolve_matches(hit: Hit) -> list[tuple[int, int]]:
        return [(match.start, match.end) for match in hit.matches]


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


@router.put("/collections/{int:collection_id}", response=Shelf)
def rename(request: HttpRequest, collection_id: int, body: Renaming) -> Collection:
    collections.rename_collection(collection_numbered(user_of(request), collection_id), body.name)
    return read_collection(request, collection_id)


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
    """A file takes the place of an earlier one of its name, if it can be read."""
    collections.upload_more(collection_numbered(user_of(request), collection_id), files)
    return read_collection(request, collection_id)


@router.delete("/collections/{int:collection_id}/files")
def delete_file(request: HttpRequest, collection_id: int, location: str) -> Json:
    collections.delete_file(collection_numbered(user_of(request), collection_id), location)
    return {}


@router.get("/search", response=list[Result])
@paged
def search(request: HttpRequest, q: str, collection: int | None = None) -> list[Hit]:
    """The twenty best passages, in one collection or in all."""
    user = user_of(request)
    within = library_of(user) if collection is None else [collection_numbered(user, collection)]
    return hits_in(list(within), q)
