"""`deepthink search`: the library without a language model."""

from collections.abc import Sequence
from functools import cache

from deepthink_site.cli.embedding import embed_all, running_search_models
from deepthink_site.cli.output import result, result_json, tell
from deepthink_site.cli.progress import ProgressLine
from engine.errors import BadInput, Outage
from engine.sources.ocr_marks import ocr_mark
from engine.text.sentences import one_line
from engine.text.terms import words
from sessions_app.actions.accounts import terminal_user
from sessions_app.actions.collections import add_folder
from sessions_app.actions.library import refresh
from sessions_app.library.search import LibrarySearch
from sessions_app.library.search_models import SearchModels
from sessions_app.models import Collection
from sessions_app.selectors.disclosure import ON_PURPOSE, left_out_on_purpose
from sessions_app.selectors.hits import Hit
from sessions_app.selectors.library import skipped_in

_tell_once = cache(tell)

_MOST_NAMED = 5


def search(query: str, docs: Sequence[str], limit: int, as_json: bool, user: str | None) -> int:
    if not words(query):
        raise BadInput("The query is empty. Give the words to look for.")
    if not docs:
        raise BadInput("There are no documents to search. Name a folder with --docs PATH.")
    owner = terminal_user(user)
    collections = [add_folder(owner, path) for path in docs]
    with ProgressLine("Searching") as line, running_search_models(line) as models:
        for collection in collections:
            refresh(collection)
            _tell_of_skipped_files(collection)
        if models:
            _prepare(collections, query, models, line)
        rows = LibrarySearch(collections, models=models, on_outage=_warn).overview(query, limit)
    hits = [Hit(row, query) for row in rows]
    if as_json:
        result_json(list(map(_as_json, hits)))
        return 0
    for hit in hits:
        place = hit.place + ocr_mark(hit.row.passage)
        result(f"{hit.row.source.location}\n  {place}\n  {one_line(hit.excerpt)}\n")
    if not hits:
        tell("No passage matches.")
    return 0


def _tell_of_skipped_files(collection: Collection) -> None:
    skipped = skipped_in(collection)
    read = set(collection.files.exclude(notices="").values_list("location", flat=True))
    for location, cause in skipped:
        if cause not in ON_PURPOSE:
            tell(f"Skipped {'part of ' * (location in read)}{location}: {cause}", "yellow")
    for line in left_out_on_purpose(skipped, [collection.path], "", is_owner=True):
        tell(line)
    by_ocr = collection.sources.filter(file__isnull=False).exclude(ocr_pages=[])
    if names := list(by_ocr.order_by("location").values_list("location", flat=True)):
        named = ", ".join(names[:_MOST_NAMED]) + ", and others" * (len(names) > _MOST_NAMED)
        tell(f"OCR, which can misread, was used for scanned or garbled pages of {named}", "yellow")


def _prepare(
    collections: Sequence[Collection], query: str, models: SearchModels, line: ProgressLine
) -> None:
    try:
        embed_all(collections, models, line)
    except Outage as outage:
        _warn(outage)
    if models.leave_out(query):
        tell("Chinese is searched by its words. For meaning, set DEEPTHINK_EMBEDDER=multilingual.")


def _warn(outage: Outage) -> None:
    _tell_once(f"Search goes by words where it cannot go by meaning. {outage}", "yellow")


def _as_json(hit: Hit) -> dict[str, object]:
    row = hit.row
    return {
        "location": row.source.location,
        "title": row.source.title,
        "heading": row.heading or None,
        "lead": row.lead or None,
        "kind": row.kind,
        "page": hit.page,
        "ocr": row.by_ocr,
        "text": row.text,
    }
