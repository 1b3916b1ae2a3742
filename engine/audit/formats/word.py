"""Reports in Word files, with their links, footnotes and endnotes."""

import re
from collections.abc import Iterator

from engine.audit.formats.marks import marked_link
from engine.sources.document import Paragraph
from engine.sources.readers.office import opening
from engine.sources.readers.word_body import WordFile, WordParagraph, WordTable
from engine.sources.readers.word_headings import styled_level
from engine.sources.readers.word_kinds import text_kinds
from engine.sources.readers.word_runs import Link, Note, Spelling
from engine.sources.readers.word_tables import grid_rows, without_layout
from engine.sources.tables.grid import plain_rows
from engine.values import TextKind

# Any other, such as a clause's 7.2, would be checked as a figure of the sentence.
_ENTRY_NUMBER = re.compile(r"\d+[.)]|\[\d+\]")
_RAISED_CITATIONS = re.compile(r"(?<!\d)\^[(\[](\d[\d,;– -]*)[)\]]")


def from_word(data: bytes) -> list[Paragraph]:
    with opening(data, ".docx"):
        return [
            paragraph._replace(text=_RAISED_CITATIONS.sub(r"[\1]", paragraph.text))
            for paragraph in _paragraphs(WordFile(data))
        ]


def _paragraphs(word: WordFile) -> Iterator[Paragraph]:
    labels: dict[Note, str] = {}

    def spell(mark: Note | Link) -> str:
        if isinstance(mark, Link):
            return marked_link(mark.address)
        return labels.setdefault(mark, f"[^{len(labels) + 1}]")

    blocks = list(without_layout(word.blocks))
    for block, kind in zip(blocks, text_kinds(blocks), strict=True):
        if isinstance(block, WordTable):
            yield from plain_rows(list(grid_rows(block, spell)))
        elif kind != TextKind.NAVIGATION:
            yield _paragraph(block, spell)
    for note, label in list(labels.items()):
        if note in word.notes:
            yield Paragraph(f"{label} {word.note_text(note, spell)}".strip())


def _paragraph(paragraph: WordParagraph, spell: Spelling) -> Paragraph:
    is_heading = styled_level(paragraph) is not None
    text = paragraph.text(spell)
    if is_heading or not _ENTRY_NUMBER.fullmatch(paragraph.label):
        text = text.removeprefix(paragraph.label).lstrip()
    return Paragraph(text, int(is_heading), in_list=paragraph.depth is not None)
