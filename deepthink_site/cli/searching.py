"""`deepthink search`: the library without a model."""

from collections.abc import Sequence

from deepthink_site.cli.output import result, result_json, tell
from engine.errors import BadInput
from engine.sources.ocr_marks import ocr_mark
from engine.text.sentences import one_line
from engine.text.terms import words
from sessions_app.actions.accounts import terminal_user
from sessions_app.actions.collections import add_folder
from sessions_app.actions.library import refresh
from sessions_app.library.search import LibrarySearch
from sessions_app.selectors.disclosure import ON_PURPOSE, left_out_on_purpose
from sessions_app.selectors.hits import Hit
from sessions_app.selectors.library import skipped_in


def search(query: str, docs: Sequence[str], limit: int, as_json: bool, user: str | None) -> int:
    if not words(query):
        raise BadInput("The query is empty. Give the words to look for.")
    if not docs:
        raise BadInput("There are no documents to search. Name a folder with --docs PATH.")
    owner = terminal_user(user)
    collections = [add_folder(owner, path) for path in docs]
    for collection in collections:
        refresh(collection)
        skipped = skipped_in(collection)
        read = set(collection.files.exclude(notices="").values_list("location", flat=True))
        for location, cause in skipped:
            if cause not in ON_PURPOSE:
                tell(f"Skipped {'part of ' * (location in read)}{location}: {cause}", "yellow")
        for line in left_out_on_purpose(skipped, [collection.path], "", is_owner=True):
            tell(line)
    hits = LibrarySearch(collections).overview(query, limit)
    if as_json:
        result_json(
            [
                {
                    "location": hit.source.location,
                    "title": hit.source.title,
                    "heading": hit.heading or None,
                    "page": Hit(hit, query).page,
                    "text": hit.text,
                }
                for hit in hits
            ]
        )
        return 0
    for shown in (Hit(hit, query) for hit in hits):
        place = shown.place + ocr_mark(shown.row.passage)
        result(f"{shown.row.source.location}\n  {place}\n  {one_line(shown.excerpt)}\n")
    if not hits:
        tell("No passage matches.")
    return 0
