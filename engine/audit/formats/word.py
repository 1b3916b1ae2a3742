"""Reports in Word files, with their links, footnotes and endnotes."""

import re
from collections.abc import Iterator
from typing import Any

from docx.oxml import OxmlElement
from docx.oxml.ns import qn

from engine.audit.formats.marks import marked_link
from engine.sources.document import Paragraph
from engine.sources.readers.word import NoteKey, note_marks, notes_of, open_word, word_paragraphs
from engine.sources.readers.word_runs import text_of

_FIELD_LINK = re.compile(r'HYPERLINK +"([^"]+)"')


def from_word(data: bytes) -> Iterator[Paragraph]:
    word = open_word(data)
    body = word.element.body
    _spell_out_links(body, word.part)
    labels: dict[NoteKey, str] = {}
    for key, mark in note_marks(body):
        mark.getparent().addnext(_run(labels.setdefault(key, f"[^{len(labels) + 1}]")))
    yield from word_paragraphs(word)
    for key, note, part in notes_of(word):
        if key in labels:
            _spell_out_links(note, part)
            yield Paragraph(f"{labels[key]} {text_of(note)}".strip())


def _spell_out_links(root: Any, part: Any) -> None:
    for link in list(root.iter(qn("w:hyperlink"))):
        if relation := part.rels.get(link.get(qn("r:id"))):
            link.addnext(_run(marked_link(relation.target_ref)))
    for field in list(root.iter(qn("w:instrText"))):
        if found := _FIELD_LINK.search(field.text or ""):
            field.getparent().addnext(_run(marked_link(found[1])))


def _run(text: str) -> Any:
    run, content = OxmlElement("w:r"), OxmlElement("w:t")
    content.text = text
    run.append(content)
    return run
