"""A file as plain text with its structure."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from engine.sources.marks import with_footnotes, without_footnotes, without_signs
from engine.text.secrets import masked, secrets_in
from engine.text.sentences import one_line
from engine.values import PATH_SEPARATOR, TextKind

TERM_LEVEL = 10
"""The level of a term or question, which is below that of any heading. Nested ones count up."""

REMARK = re.compile(
    r"\W*(?:note|tip|hint|warning|caution|important|attention|danger|注意?|警告|提示|小心|重要)\W*",
    re.IGNORECASE,
)
"""A title that only says how to take the next paragraph, and is no heading."""

_LONGEST_HEADING = 200
_QUESTION = re.compile(r"(?:Q\d*[:.] |问[:：]).{1,200}[?？]")


class Block(NamedTuple):
    """A paragraph, list item or table row, by its offsets."""

    start: int
    end: int
    heading: str = ""
    """The whole path."""
    lead: str = ""
    kind: TextKind = TextKind.TEXT


@dataclass(frozen=True)
class Document:
    title: str
    text: str
    blocks: tuple[Block, ...]
    page_starts: tuple[int, ...] = ()
    """In source code, those of its lines."""
    notices: tuple[str, ...] = ()
    """What could not be read of it, such as "page 3 is scanned", in words for its owner."""
    ocr_pages: tuple[int, ...] = ()
    """The pages, from 1, with text that was recognised in a picture."""
    url: str = ""
    """Where it says that it was published."""
    author: str = ""
    published: str | None = None
    """As in `engine.dates`."""
    doi: str = ""
    genre: str = ""
    """The schema.org type that it declares."""
    had_secrets: bool = False

    def __post_init__(self) -> None:
        """A file may itself hold the signs that stand for a footnote while it is being read."""
        texts = {name: getattr(self, name) for name in ("title", "text", "author")}
        if any(without_signs(text) != text for text in texts.values()):
            blocks = tuple(
                block._replace(heading=without_signs(block.heading), lead=without_signs(block.lead))
                for block in self.blocks
            )
            vars(self).update({n: without_signs(text) for n, text in texts.items()}, blocks=blocks)

    def without_secrets(self) -> "Document":
        """With its private keys and tokens masked. No offset moves."""
        found = secrets_in(self.text)
        plain = replace(self, title=masked(self.title, found), author=masked(self.author, found))
        if not found:
            return plain
        blocks = tuple(
            block._replace(heading=masked(block.heading, found), lead=masked(block.lead, found))
            for block in self.blocks
        )
        return replace(plain, text=masked(self.text), blocks=blocks, had_secrets=True)


class Paragraph(NamedTuple):
    text: str
    level: int = 0
    """From 1 for a heading, and from `TERM_LEVEL` for a term. Without any text, the paragraph only
    ends the open sections of that level and below, as the end of a list of terms does."""
    in_list: bool = False
    lead: str = ""
    """That of a table's row."""
    is_frame: bool = False
    """Whether it is a table's row of headers or a group's name, which its rows carry along."""
    page: int = 0
    kind: TextKind = TextKind.TEXT

    @property
    def is_heading(self) -> bool:
        return 0 < self.level < TERM_LEVEL

    @property
    def is_row(self) -> bool:
        return self.is_frame or bool(self.lead)


class Outline:
    """Writes a document from the top, and tells each block what it stands under."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.length = 0
        self._texts: list[str] = []
        self._open: list[tuple[int, str]] = []
        """The level and title of each open section."""
        self._heading = ""
        self._lead = ""
        self._page_starts: list[int] = []
        self._bare: Block | None = None
        """The last heading, while nothing stands under it."""

    @property
    def text(self) -> str:
        return "".join(self._texts)

    def document(self, title: str = "") -> Document:
        self._close(1)
        return Document(title, self.text, tuple(self.blocks), tuple(self._page_starts))

    def skip(self, text: str) -> None:
        """Adds text that belongs to no block."""
        self._texts.append(text)
        self.length += len(text)

    def write(self, paragraphs: Iterable[Paragraph]) -> None:
        """With a blank line between two, except in a table."""
        before = None
        for paragraph in paragraphs:
            if not (text := with_footnotes(paragraph.text)):
                self._close(paragraph.level)
                continue
            if before:
                self.skip("\n" if before.is_row and paragraph.is_row else "\n\n")
            self._page_starts += [self.length] * (paragraph.page - len(self._page_starts))
            written = f"```\n{text}\n```" if paragraph.kind == TextKind.CODE else text
            self.add(written, paragraph)
            before = paragraph

    def add(self, written: str, paragraph: Paragraph) -> None:
        """A footnote in `paragraph` is part of no path and no lead."""
        text = without_footnotes(paragraph.text)
        if not paragraph.level and paragraph.kind == TextKind.TEXT and _QUESTION.fullmatch(text):
            paragraph = paragraph._replace(level=TERM_LEVEL)
        if paragraph.level:
            self._close(paragraph.level)
            title = one_line(text)[:_LONGEST_HEADING]
            self._move_to([*self._open, (paragraph.level, title)])
        start, end = self.length, self.length + len(written)
        self.skip(written)
        self._bare = None
        if paragraph.is_heading:
            kind = TextKind.TEXT if any(map(str.isdigit, text)) else TextKind.NAVIGATION
            self._bare = Block(start, end, self._heading, kind=kind)
            return
        if paragraph.is_row:
            self._lead = ""
            if paragraph.lead:
                self.blocks.append(Block(start, end, self._heading, paragraph.lead, paragraph.kind))
            return
        # "There are also disadvantages:" is what gives each item below it its meaning.
        if not paragraph.in_list and paragraph.kind != TextKind.CODE:
            introduces = text.endswith((":", "：")) and not paragraph.level
            self._lead = text[-200:].rpartition(". ")[2] if introduces else ""
        self.blocks.append(Block(start, end, self._heading, self._lead, paragraph.kind))

    def _close(self, level: int) -> None:
        """Ends the open sections of that level and below."""
        if level and self._open and self._open[-1][0] >= level:
            if self._bare:  # such as "Free delivery over $50", which no search would find otherwise
                self.blocks.append(self._bare)
                self._bare = None
            self._move_to([one for one in self._open if one[0] < level])

    def _move_to(self, path: list[tuple[int, str]]) -> None:
        self._open, self._lead = path, ""
        self._heading = PATH_SEPARATOR.join(title for _, title in path)


def from_paragraphs(title: str, paragraphs: Iterable[Paragraph]) -> Document:
    outline = Outline()
    outline.write(paragraphs)
    return outline.document(title)
