"""Gathers what an audited report cites, and records what became of each reference."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from engine.audit.references import names_document
from engine.audit.values import Standing
from engine.errors import Gone, Unreadable
from engine.evidence.documents import is_document
from engine.ports import Page, PageReader
from sessions_app.library.files import read_path
from sessions_app.models import LibraryFile, Reference, Session
from sessions_app.selectors.audits import reference_value

_PAGES_AT_ONCE = 4
_DOI_RESOLVERS = ("https://doi.org/", "http://doi.org/", "https://dx.doi.org/")
_NO_WAY = "it has no link, and none of your documents has its name"
_OUTSIDE = "it is outside the report's folder; name its own folder with --docs"


def gather_at_once(row: Reference, folder: Path | None, fetch: bool) -> None:
    """What needs no waiting: a file beside the report, or a link that is not to be opened."""
    if _is_link(row) and not fetch:
        _settle(row, Standing.UNCHECKED, "its link was not opened, as you asked")
    elif row.location and not _is_link(row) and folder:
        _copy_file(row, folder)


def _copy_file(row: Reference, folder: Path) -> None:
    try:
        path = (folder / row.location).resolve()
        if not path.is_relative_to(folder.resolve()) or not is_document(path.name):
            _settle(row, Standing.UNCHECKED, _OUTSIDE if path.exists() else "there is no such file")
        elif not path.exists():
            _settle(row, Standing.DEAD, "there is no such file")
        else:
            _keep(row, Page(read_path(path), ""))
    except (Unreadable, OSError, ValueError) as problem:
        _settle(row, Standing.UNCHECKED, str(problem))


def fetch_references(
    session: Session, reader: PageReader, progress: Callable[[float], None]
) -> None:
    """Each page is stored as it arrives, so that a resumed audit does not fetch it again."""
    kept = set(session.references.values_list("copies__uploads__name", flat=True))
    pending = [row for row in session.references.filter(standing=Standing.PENDING) if _is_link(row)]
    links = list(dict.fromkeys(row.location for row in pending if row.location not in kept))

    def attempt(link: str) -> Page | Unreadable:
        try:
            return reader.read(link)
        except Unreadable as problem:
            return problem

    with ThreadPoolExecutor(_PAGES_AT_ONCE) as pool:
        for number, (link, result) in enumerate(
            zip(links, pool.map(attempt, links), strict=True), 1
        ):
            for row in (row for row in pending if row.location == link):
                _record(row, result)
            progress(number / len(links))


def _record(row: Reference, result: Page | Unreadable) -> None:
    if isinstance(result, Page):
        _keep(row, result)
    elif not isinstance(result, Gone):
        _settle(row, Standing.UNCHECKED, str(result))
    elif result.url == row.location and row.location.startswith(_DOI_RESOLVERS):
        _settle(row, Standing.INVENTED, "no such DOI is registered")
    else:
        _settle(row, Standing.DEAD, str(result))


def match_references(session: Session) -> None:
    """Ties each reference to its copy or, where none was had, to a document of the user's."""
    files = LibraryFile.objects.filter(collection__sessions=session).select_related("source")
    known = list(files.defer("source__text"))
    for row in session.references.exclude(standing=Standing.INVENTED):
        if row.standing == Standing.DEAD and _is_link(row):
            continue  # it stays dead, whatever else has the same title
        if file := max(
            (f for f in known if _is_meant(row, f)), key=partial(_fit, row), default=None
        ):
            row.source = file.source
            _settle(row, Standing.UNCHECKED if file.problem else Standing.READ, file.problem)
        elif row.standing == Standing.PENDING:
            _settle(row, Standing.UNCHECKED, _NO_WAY)


def _is_meant(row: Reference, file: LibraryFile) -> bool:
    if file.collection_id == row.copies_id:
        return file.location == row.location
    title = file.source.title if file.source else ""
    return names_document(reference_value(row), title, file.location)


def _fit(row: Reference, file: LibraryFile) -> tuple[bool, int]:
    """Its own copy first, and otherwise the longest title that it holds."""
    return file.collection_id == row.copies_id, len(file.source.title if file.source else "")


def _is_link(row: Reference) -> bool:
    return "://" in row.location


def _keep(row: Reference, page: Page) -> None:
    copy = {"ending": page.ending, "size": len(page.content), "content": page.content}
    row.copies.uploads.get_or_create(name=row.location, defaults=copy)


def _settle(row: Reference, standing: Standing, cause: str) -> None:
    row.standing, row.cause = standing, cause
    row.save()
