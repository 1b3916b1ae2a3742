"""A work as a text names it, as a registry lists it, and how the two compare."""

from dataclasses import dataclass
from enum import StrEnum


class Scheme(StrEnum):
    """What a work is looked up by."""

    DOI = "doi"
    ARXIV = "arxiv"
    ISBN = "isbn"
    REPOSITORY = "repository"
    PYPI = "pypi"
    NPM = "npm"
    PAPER = "paper"
    BOOK = "book"
    TITLE = "title"
    """Of a paper or a book, where the text does not say which."""
    COURSE = "course"


WRITINGS = (Scheme.DOI, Scheme.ARXIV, Scheme.ISBN, Scheme.PAPER, Scheme.BOOK, Scheme.TITLE)


class Finding(StrEnum):
    FOUND = "found"
    DIFFERS = "differs"
    NOT_FOUND = "not_found"
    UNCHECKED = "unchecked"


@dataclass(frozen=True)
class Mention:
    scheme: Scheme
    key: str = ""
    """Its identifier, or a course's code."""
    title: str = ""
    surnames: tuple[str, ...] = ()
    year: int | None = None
    version: str = ""
    institution: str = ""
    called_active: bool = False
    entry: str = ""
    """In a bibliography, where a title may run on past what looked like its end."""

    @property
    def name(self) -> str:
        prefix = {Scheme.DOI: "DOI ", Scheme.ARXIV: "arXiv:", Scheme.ISBN: "ISBN "}
        parts = (
            self.title and f"“{self.title}”",
            self.key and f"{prefix.get(self.scheme, '')}{self.key} {self.version}".strip(),
            " and ".join(self.surnames) or self.institution,
            str(self.year or ""),
        )
        return ", ".join(filter(None, parts))


@dataclass(frozen=True)
class Listing:
    title: str
    url: str = ""
    authors: tuple[str, ...] = ()
    years: tuple[int, ...] = ()
    """Of its editions, or online and in print."""
    retracted: bool = False
    archived: bool = False
    lacks_version: bool = False


@dataclass(frozen=True)
class Lookup:
    finding: Finding
    detail: str
    """A clause that names the registry, such as "Crossref lists it"."""
    url: str = ""
    retracted: bool = False
    is_harmless: bool = False
    """Of a difference that makes nothing false, such as a repository's new name."""

    @property
    def undermines(self) -> bool:
        differs = self.finding is Finding.DIFFERS and not self.is_harmless
        return differs or self.retracted or self.finding is Finding.NOT_FOUND
