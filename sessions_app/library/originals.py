"""The file that a source was read from.

A collection's own file is not stored a second time. It serves while its hash is still the same.
"""

import hashlib
import mimetypes
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from engine.errors import Unreadable
from engine.text.characters import printable
from engine.web.values import Page
from sessions_app.library.files import cause_to_skip, read_path
from sessions_app.models import Original, Source

_LONGEST_NAME = 100


@dataclass(frozen=True)
class OriginalFile:
    name: str
    content: bytes

    @property
    def is_pdf(self) -> bool:
        return self.name.lower().endswith(".pdf")


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def packed(content: bytes) -> bytes:
    return zlib.compress(content, level=1)


def original_of(source: Source) -> OriginalFile | None:
    """None where the file has since been changed or deleted, or was never kept."""
    if (row := Original.objects.filter(source=source).first()) is None:
        return None
    if row.content is not None:
        return OriginalFile(row.name, zlib.decompress(row.content))
    same = (content for content in _files_at(source) if digest_of(content) == row.digest)
    return next((OriginalFile(row.name, content) for content in same), None)


def _files_at(source: Source) -> Iterator[bytes]:
    collection, path = source.collection, Path(source.location)
    if not collection.path:
        for upload in collection.uploads.filter(name=source.location):
            yield bytes(upload.content)
    elif not cause_to_skip(path, Path(collection.path)):
        with suppress(Unreadable):
            yield read_path(path)


def fetched(page: Page) -> Original:
    """Not yet saved. It is named after its address, with the ending of what it really is."""
    path = PurePosixPath(printable(unquote(urlsplit(page.url).path)))
    stem = "".join(path.stem.split())[:_LONGEST_NAME] or "page"
    name = stem + _ending(page, path.suffix)
    return Original(name=name, digest=digest_of(page.body), content=packed(page.body))


def _ending(page: Page, in_address: str) -> str:
    if page.body.startswith(b"%PDF-"):
        return ".pdf"
    kind = page.content_type.partition(";")[0].strip().lower()
    declared = None if kind.endswith("/octet-stream") else mimetypes.guess_extension(kind)
    return declared or (in_address if in_address[1:].isalnum() else "")
