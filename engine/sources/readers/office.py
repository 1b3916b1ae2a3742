"""What Word and Excel files share: each is a zip archive of XML."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from io import BytesIO
from zipfile import BadZipFile, ZipFile
from zlib import error as InflateError

from lxml import etree

from engine.errors import Unreadable
from engine.sources.document import Document
from engine.sources.readers.dates import date_in
from engine.text.sentences import one_line

# Office wraps a password-protected file in its old container format.
_OLD_CONTAINER = b"\xd0\xcf\x11\xe0"
_MAX_UNPACKED_BYTES = 500_000_000
_PROPERTIES = "docProps/core.xml"
_STRICT = b"purl.oclc.org/ooxml"
_KINDS = {".docx": "a Word file", ".xlsx": "an Excel file"}
# Both XML parsers raise a SyntaxError, and openpyxl an OSError for an archive with no workbook.
_CORRUPT = (BadZipFile, InflateError, LookupError, OSError, SyntaxError, TypeError, ValueError)


@contextmanager
def opening(data: bytes, ending: str) -> Iterator[None]:
    """Refuses what would fill the memory, and names the cause if reading fails."""
    if data.startswith(_OLD_CONTAINER):
        raise Unreadable(
            f"it is encrypted or an old {ending[:-1]}; save it as {ending} without a password"
        )
    try:
        archive = ZipFile(BytesIO(data))
        if sum(part.file_size for part in archive.infolist()) > _MAX_UNPACKED_BYTES:
            raise Unreadable("it unpacks to over 500 MB")
        if _STRICT in archive.read("_rels/.rels"):
            raise Unreadable(f"it is in Strict Open XML; save it as an ordinary {ending}")
        yield
    except _CORRUPT as error:
        raise Unreadable(f"it is corrupt, or not {_KINDS[ending]}") from error


def with_properties(document: Document, data: bytes) -> Document:
    """Where a file has none, as from Google Docs, python-docx and openpyxl would date it today."""
    archive = ZipFile(BytesIO(data))
    if _PROPERTIES not in archive.namelist():
        return document
    about = etree.fromstring(archive.read(_PROPERTIES))
    title, author, saved = (
        one_line(about.findtext(f"{{*}}{name}") or "") for name in ("title", "creator", "modified")
    )
    return replace(document, title=title, author=author, published=date_in(saved))
