"""What Word and Excel files share: each is a zip archive of XML."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from zipfile import BadZipFile, ZipFile
from zlib import error as InflateError

from engine.errors import Unreadable

# Office wraps a password-protected file in its old container format.
_OLD_CONTAINER = b"\xd0\xcf\x11\xe0"
_MAX_UNPACKED_BYTES = 500_000_000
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
        if sum(part.file_size for part in ZipFile(BytesIO(data)).infolist()) > _MAX_UNPACKED_BYTES:
            raise Unreadable("it unpacks to over 500 MB")
        yield
    except _CORRUPT as error:
        raise Unreadable(f"it is corrupt, or not {_KINDS[ending]}") from error
