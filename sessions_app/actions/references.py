"""Gathers what an audited report cites, and records what became of each reference."""

from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path

from engine.audit.references import names_document
from engine.audit.standing import Outcome, standing_of, standing_of_unread
from engine.audit.values import Standing
from engine.errors import Unreadable
from engine.overlap import overlap
from engine.sources.readers import is_document
from engine.web.bounds import Bounds
from engine.web.harvest import PAGES_AT_ONCE, harvest
from engine.web.urls import cleaned
from engine.web.values import Result
from engine.works.entries import mention_in_entry
from sessions_app.actions.pages import save_page
from sessions_app.database import borrowed_connection
from sessions_app.library.files import cause_to_skip, read_path
from sessions_app.library.report_copies import IS_THE_REPORT
from sessions_app.models import Collection, LibraryFile, Reference, Session, Source
from sessions_app.selectors.audits import audited_report, reference_value
from sessions_app.web.access import WebAccess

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
        elif cause := cause_to_skip(path, folder.resolve()):
            _settle(row, Standing.UNCHECKED, cause)
        else:
            content = read_path(path)
            copy = {"size": len(content), "content": content}
            row.copies.uploads.get_or_create(name=row.location, defaults=copy)
            Collection.objects.filter(pk=row.copies_id).update(is_listed=True)
    except OSError as error:  # whose own text holds the server's path
        _settle(row, Standing.UNCHECKED, f"it cannot be opened ({error.strerror})")
    except (Unreadable, ValueError) as problem:
        _settle(row, Standing.UNCHECKED, str(problem))


def fetch_references(session: Session, web: WebAccess, progress: Callable[[float], None]) -> None:
    """Each is settled as its answers arrive, so that a resumed audit does not ask again."""
    pending = list(session.references.filter(standing=Standing.PENDING))
    done = count(1)

    @borrowed_connection()
    def settle(_: int, row: Reference) -> None:
        link = row.location if _is_link(row) else ""
        mention = None if row.location and not link else mention_in_entry(row.text, link)
        lookup = web.catalogue.look_up(mention) if mention else None
        opened = _open(session, web, row) if link and not (lookup and lookup.retracted) else None
        if outcome := standing_of(mention, lookup, opened):
            _settle(row, *outcome)
        progress(next(done) / len(pending))

    overlap(settle, pending, PAGES_AT_ONCE)


def _open(session: Session, web: WebAccess, row: Reference) -> Outcome:
    try:
        if not (url := cleaned(row.location)):
            raise Unreadable("it is not an http or https address")
        page = harvest(web.reader, web.catalogue, Result(url), Bounds())
    except Unreadable as problem:
        return standing_of_unread(row.location, problem)
    row.source_id = save_page(session, url, page)
    return Standing.READ, ""


def match_references(session: Session) -> None:
    """Ties a reference that has no page to its copy, or else to a document of the user's."""
    files = LibraryFile.objects.filter(collection__sessions=session, collection__from_web=False)
    known = list(files.select_related("source").defer("source__text"))
    report = audited_report(session)

    def is_the_report(source: Source | None, row: Reference) -> bool:
        return source is not None and report.is_copied_in(source.text, [reference_value(row)])

    for row in session.references.exclude(source=None):
        if is_the_report(row.source, row):
            row.source = None
            _settle(row, Standing.UNCHECKED, IS_THE_REPORT)
    for row in session.references.filter(source=None).exclude(standing=Standing.RETRACTED):
        is_void = row.standing in (Standing.DEAD, Standing.INVENTED)
        if is_void and (_is_link(row) or not row.text):
            continue  # it stays so, whatever else has the same title
        meant = sorted(
            (f for f in known if _is_meant(row, f)), key=partial(_fit, row), reverse=True
        )
        if file := next((f for f in meant if not is_the_report(f.source, row)), None):
            row.source = file.source
            if row.standing != Standing.MISMATCHED:
                row.standing = Standing.UNCHECKED if file.problem else Standing.READ
                row.cause = file.problem
            row.save()
        elif row.standing == Standing.PENDING:
            _settle(row, Standing.UNCHECKED, IS_THE_REPORT if meant else _NO_WAY)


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


def _settle(row: Reference, standing: Standing, cause: str) -> None:
    row.standing, row.cause = standing, cause
    row.save()
