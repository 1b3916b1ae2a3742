"""What office files and EPUB books share: each is a zip archive of XML."""

import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from io import BytesIO
from typing import Any, NamedTuple
from urllib.parse import unquote
from zipfile import BadZipFile, ZipFile
from zlib import error as InflateError

from lxml import etree

from engine.errors import Unreadable
from engine.sources.document import Document
from engine.sources.readers.dates import date_in
from engine.text.sentences import one_line

# Office wraps a password-protected file in its old container format.
OLD_CONTAINER = b"\xd0\xcf\x11\xe0"
_MAX_UNPACKED_BYTES = 500_000_000
RELATION_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_PROPERTIES = "docProps/core.xml"
# A tree takes about ten times the memory of its XML.
_MAX_TREE_BYTES = 150_000_000
# Strict Open XML differs, for a reader of text, only in these.
_STRICT_NAMES = {
    b"purl.oclc.org/ooxml/wordprocessingml": b"schemas.openxmlformats.org/wordprocessingml/2006",
    b"purl.oclc.org/ooxml/officeDocument": b"schemas.openxmlformats.org/officeDocument/2006",
}
_KINDS = {".docx": "a Word file", ".xlsx": "an Excel file"}
_KINDS |= {".pptx": "a PowerPoint file", ".odt": "an OpenDocument file", ".epub": "an EPUB book"}
# lxml raises a SyntaxError, and zipfile a RuntimeError for a packing that it does not know.
_CORRUPT = (
    *(BadZipFile, EOFError, InflateError, OSError, RuntimeError, SyntaxError),
    *(ArithmeticError, LookupError, TypeError, ValueError),
)


@contextmanager
def opening(data: bytes, ending: str) -> Iterator[None]:
    """Refuses what would fill the memory, and names the cause if reading fails."""
    if data.startswith(OLD_CONTAINER):
        raise Unreadable(
            f"it is encrypted or an old {ending[:-1]}; save it as {ending} without a password"
        )
    try:
        archive = ZipFile(BytesIO(data))
        if sum(part.file_size for part in archive.infolist()) > _MAX_UNPACKED_BYTES:
            raise Unreadable("it unpacks to over 500 MB")
        yield
    except _CORRUPT as error:
        raise Unreadable(f"it is corrupt, or not {_KINDS[ending]}") from error


class Relation(NamedTuple):
    kind: str
    """The last word of its type, such as "styles"."""
    target: str
    """The name of a part, or an outside address."""


class Package:
    """The XML files in the archive, which are called parts."""

    def __init__(self, data: bytes) -> None:
        self._archive = ZipFile(BytesIO(data))
        self._parts = {
            part.filename.replace("\\", "/").lower(): part for part in self._archive.infolist()
        }

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._parts

    def tree(self, name: str) -> Any:
        part = self._parts[name.lower()]
        if part.file_size > _MAX_TREE_BYTES:
            raise Unreadable("its text unpacks to over 150 MB; split it")
        xml = self._archive.read(part)
        for strict, usual in _STRICT_NAMES.items():
            xml = xml.replace(strict, usual)
        return etree.fromstring(xml, etree.XMLParser(remove_comments=True, remove_pis=True))

    def stream(self, name: str, *tags: str) -> Iterator[Any]:
        """The elements with these local names, each emptied once the next is asked for."""
        with self._archive.open(self._parts[name.lower()]) as source:
            for _, element in etree.iterparse(source, tag=[f"{{*}}{tag}" for tag in tags]):
                yield element
                element.clear()

    def relations(self, name: str) -> dict[str, Relation]:
        """What a part refers to, by id. The archive's own are those of the name ""."""
        folder, file = posixpath.split(name)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        relations = {}
        for one in self.tree(listing) if listing in self else ():
            target = one.get("Target", "")
            if one.get("TargetMode") != "External":
                target = posixpath.normpath(posixpath.join("/", folder, unquote(target)))[1:]
            relations[one.get("Id")] = Relation(one.get("Type", "").rpartition("/")[2], target)
        return relations

    def related(self, name: str, kind: str) -> list[str]:
        targets = (one.target for one in self.relations(name).values() if one.kind == kind)
        return [target for target in targets if target in self]

    def related_tree(self, name: str, kind: str) -> Any:
        """An empty element where the file has no such part."""
        return next(map(self.tree, self.related(name, kind)), etree.Element("missing"))


def refuse_encrypted(package: Package) -> None:
    """OpenDocument encrypts each part, and says so in its list of them."""
    name = "META-INF/manifest.xml"
    if name in package and package.tree(name).find(".//{*}encryption-data") is not None:
        raise Unreadable("it is encrypted; save it without a password")


def local_name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def is_on(switch: str | None) -> bool:
    return bool(switch) and switch not in ("0", "false", "off")


def counted(number: int, thing: str) -> str:
    """Such as "1 chart" or "2 charts", for a notice."""
    return f"{number:,} {thing}{'s' * (number != 1)}"


def with_properties(document: Document, data: bytes) -> Document:
    package = Package(data)
    if _PROPERTIES not in package:  # as from Google Docs
        return document
    about = package.tree(_PROPERTIES)
    title, author, saved = (
        one_line(about.findtext(f"{{*}}{name}") or "") for name in ("title", "creator", "modified")
    )
    return replace(document, title=title, author=author, published=date_in(saved))
