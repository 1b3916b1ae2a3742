"""Reports in Word files, with their links, footnotes and endnotes."""

import re
from collections.abc import Iterator
from typing import Any

from docx.document import Document as WordDocument
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import qn
from lxml import etree

from engine.audit.formats.marks import marked_link
from engine.evidence.documents.document import Paragraph
from engine.evidence.documents.word import open_word, word_paragraphs
from engine.text.sentences import one_line

_FIELD_LINK = re.compile(r'HYPERLINK +"([^"]+)"')


def from_word(data: bytes) -> Iterator[Paragraph]:
    word = open_word(data)
    body = word.element.body
    _spell_out_word_links(body, word.part)
    labels: dict[tuple[str, str], str] = {}
    for mark in body.iter(qn("w:footnoteReference"), qn("w:endnoteReference")):
        kind = etree.QName(mark).localname.removesuffix("Reference")
        label = labels.setdefault((kind, mark.get(qn("w:id"))), f"[^{len(labels) + 1}]")
        mark.getparent().addnext(_run(label))
    yield from word_paragraphs(word)
    yield from _notes(word, labels)


def _notes(word: WordDocument, labels: dict[tuple[str, str], str]) -> Iterator[Paragraph]:
    for relation in word.part.rels.values():
        kind = relation.reltype.rpartition("/")[2].removesuffix("s")
        if kind in ("footnote", "endnote"):
            notes = parse_xml(relation.target_part.blob)
            _spell_out_word_links(notes, relation.target_part)
            for note in notes:
                if label := labels.get((kind, note.get(qn("w:id"), ""))):
                    text = "".join(part.text or "" for part in note.iter(qn("w:t")))
                    yield Paragraph(one_line(f"{label} {text}"))


def _spell_out_word_links(root: Any, part: Any) -> None:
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
