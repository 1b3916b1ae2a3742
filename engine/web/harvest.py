"""Gets the best text that can be had for a search result, and says what it is."""

import re
from dataclasses import replace
from datetime import UTC, datetime

from engine.errors import OutOfBounds, Retracted, Unreadable
from engine.ports import Catalogue
from engine.sources.document import Document
from engine.sources.readers.markdown import markdown_document
from engine.sources.readers.walls import refuse_wall
from engine.web.bounds import Bounds
from engine.web.kinds import is_abstract
from engine.web.ports import PageReader
from engine.web.values import Form, Page, Result
from engine.works.values import Mention, Scheme

PAGES_AT_ONCE = 50

# How long to wait for a host's turn: briefly, where the service's text could stand in.
_BRIEFLY, _PATIENTLY = 10.0, 60.0
_MARKED = re.compile(r"\[?(?:RETRACTED|WITHDRAWN)\b|Retracted(?: [Aa]rticle)?:")


def harvest(reader: PageReader, catalogue: Catalogue, result: Result, bounds: Bounds) -> Page:
    """Raises `Unreadable` with the cause where there is nothing that could be evidence."""
    if result.retracted:
        raise Retracted
    page = _text(reader, result, bounds)
    document = _described(page.document, result).without_secrets()
    if bounds.has_dates:
        _check_date(document.published, bounds)
    listed = document.doi and catalogue.look_up(Mention(Scheme.DOI, document.doi.lower()))
    if _MARKED.match(document.title) or (listed and listed.retracted):
        raise Retracted
    is_short_form = page.form is Form.WHOLE and is_abstract(page.url, document)
    return replace(page, document=document, form=Form.ABSTRACT if is_short_form else page.form)


def _check_date(published: str | None, bounds: Bounds) -> None:
    if not published:
        raise Unreadable("it gives no date, and you set a date range")
    if not bounds.may_cover(published):
        raise Unreadable(f"it is dated {published}, outside your date range")
    if not bounds.covers(published):
        raise Unreadable(f"it is dated only {published}, which may be outside your date range")


def _text(reader: PageReader, result: Result, bounds: Bounds) -> Page:
    if result.is_post or (result.abstract and not result.pdf):
        return _from_service(result)
    has_stand_in = bool(result.abstract or result.full_text)
    try:
        return reader.read(
            result.pdf or result.url, bounds, _BRIEFLY if has_stand_in else _PATIENTLY
        )
    except Unreadable as problem:
        # The service followed the same redirect, so its copy is of the page that is barred.
        if not has_stand_in or (isinstance(problem, OutOfBounds) and not result.abstract):
            raise
    return _from_service(result)


def _from_service(result: Result) -> Page:
    document = markdown_document(result.abstract or result.full_text)
    if not document.blocks:
        raise Unreadable("it holds no text")
    if not result.is_post and not result.abstract:
        refuse_wall(document)
    form = Form.ABSTRACT if result.abstract else Form.SERVICE_COPY
    return Page((result.url,), replace(document, title=""), datetime.now(UTC), form)


def _described(document: Document, result: Result) -> Document:
    first, second = (result, document) if result.is_paper else (document, result)
    # As "2025-03-31" does beside "2025", or beside no date.
    second_says_more = second.published and second.published.startswith(first.published or "")
    return replace(
        document,
        title=(first.title or second.title or result.url)[:300],
        author=(first.author or second.author)[:300],
        published=second.published if second_says_more else first.published,
        doi=first.doi or second.doi,
        genre="ScholarlyArticle" if result.is_paper else document.genre,
    )
