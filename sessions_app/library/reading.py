"""Reads a collection's files, outside the transactions that store the results."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from django.db.models import Q, QuerySet

from engine.errors import Unreadable
from engine.sources import READERS_VERSION
from engine.sources.document import Document
from engine.sources.passages import cut_passages
from engine.sources.readers import ocr, read_document
from engine.text.secrets import masked
from engine.text.sentences import one_line
from sessions_app.library import index
from sessions_app.library.files import File
from sessions_app.library.originals import digest_of
from sessions_app.models import LibraryFile

# Files are saved in batches: big enough to be cheap, short enough not to keep other writers out.
BATCH_FILES = 500
_BATCH_SECONDS = 1.0

_WITH_OCR = f"{READERS_VERSION}+ocr"
TODAYS_READERS = (READERS_VERSION, _WITH_OCR)


@dataclass(frozen=True)
class Read:
    file: File
    document: Document | None = None
    digest: str = ""
    """Of the file's bytes."""
    entry: index.Entry | None = None
    problem: str = ""
    refused: File | None = None
    """A later upload of the same name, which could not be read because of the `problem`."""

    @property
    def newest(self) -> File:
        return self.refused or self.file


def readers_in_use() -> str:
    return _WITH_OCR if ocr.is_installed() else READERS_VERSION


def outdated(files: QuerySet[LibraryFile]) -> QuerySet[LibraryFile]:
    """Those of which the readers that are installed now may make more."""
    stale = ~Q(readers__in=TODAYS_READERS)
    if ocr.is_installed():
        stale |= Q(readers=READERS_VERSION) & ~Q(problem="", notices="")
    return files.filter(stale)


def notices_of(document: Document) -> str:
    return "\n".join(dict.fromkeys(one_line(masked(notice)) for notice in document.notices))


def read_in_batches(files: Iterable[File]) -> Iterator[list[Read]]:
    batch: list[Read] = []
    started = time.monotonic()
    for file in files:
        batch.append(_newest_readable(file))
        if len(batch) == BATCH_FILES or time.monotonic() - started > _BATCH_SECONDS:
            yield batch
            batch, started = [], time.monotonic()
    if batch:
        yield batch


def _newest_readable(file: File) -> Read:
    newest = _read(file)
    if newest.problem and file.earlier and (earlier := _newest_readable(file.earlier)).document:
        return replace(earlier, problem=newest.problem, refused=file)
    return newest


def _read(file: File) -> Read:
    try:
        content = file.read()
        document = read_document(file.location, content)
    except Unreadable as problem:
        return Read(file, problem=str(problem))
    # Parsers raise anything at odd files, and one file must not stop its folder.
    except Exception as error:  # noqa: BLE001
        return Read(file, problem=f"it is corrupt ({error!r:.120})")
    return Read(file, document, digest_of(content), index.entry(cut_passages(document, 0)))
