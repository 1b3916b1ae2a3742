"""Reads a report in any format as paragraphs in which every citation is plain text.

A link's target follows its words, between LINK_OPENS and LINK_CLOSES. A footnote mark becomes
"[label]", and its note a paragraph that starts with the same.
"""

import ctypes
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePath
from typing import Any

import pypdfium2
from docx.document import Document as WordDocument
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import qn
from lxml import etree
from markdown_it import MarkdownIt

from engine.errors import Unreadable
from engine.evidence.documents.document import Paragraph, decode
from engine.evidence.documents.html import html_paragraphs, parse_html
from engine.evidence.documents.pdf import read_pdf
from engine.evidence.documents.word import open_word, word_paragraphs
from engine.evidence.sentences import LIST_MARK, one_line

LINK_OPENS, LINK_CLOSES = "\ue000", "\ue001"
IN_CODE = "\ue002"
"""Follows a bracket that is part of some code, as in rows[3], and so opens no citation."""

_MARKDOWN = MarkdownIt("commonmark").enable("table").enable("strikethrough")
_FRONT_MATTER = re.compile(r"\A---\n\w[\w-]*:.*?\n---\n", re.DOTALL)
# Left alone, Markdown would hide these lines and read "[1][2]" as one link.
_DEFINITION = re.compile(r"^ {0,3}\[(\d+|\^[^\]\s]+)\]: *", re.MULTILINE)
_BY_DEFINITION = re.compile(r"\[([^\]\d^][^\]]*)\]\[(\d+)\]")
_RAISED = re.compile("(?<=[a-z]{3})[¹²³⁴⁵⁶⁷⁸⁹][⁰¹²³⁴⁵⁶⁷⁸⁹]*|(?<=[.,。])[¹²³⁴⁵⁶⁷⁸⁹][⁰¹²³⁴⁵⁶⁷⁸⁹]*")
_NUMBER = re.compile(r"\[?\^?(\d{1,3})\]?")
_FIELD_LINK = re.compile(r'HYPERLINK +"([^"]+)"')
_ENTRY = re.compile(r"\[\d+\]")
_CUT_URL = re.compile(r"https?://\S+$")
_REST_OF_URL = re.compile(r"(?!https?:)\S*[-/_=.]\S*\w\S*(?: |$)|[a-z0-9]+$")
_LIST_HEADING = re.compile(
    r"\b(?:bibliography|citations|(?:end|foot)?notes|references?|sources|works cited)\b"
    r"|参考(?:文献|资料|链接)|来源|引用",
    re.IGNORECASE,
)
_FULL_LINE = 0.75  # of a page's usual width
_LONGEST_HEADING = 8  # words


def read_report(name: str, data: bytes) -> list[Paragraph]:
    reader = _READERS.get(PurePath(name).suffix.lower())
    if reader is None:
        raise Unreadable("its format is not supported; save it as Markdown, HTML, DOCX or PDF")
    if not data.strip():
        raise Unreadable("it is empty")
    return [p._replace(text=_RAISED.sub(_lowered, p.text)) for p in reader(data) if p.text]


def _lowered(raised: re.Match[str]) -> str:
    return f"^{unicodedata.normalize('NFKC', raised[0])}"


def is_list_heading(text: str) -> bool:
    """Such as "VII. References" or "Sources and further reading"."""
    is_label = len(text) <= 40 and len(text.split()) <= 4 and not re.search(r"[.。\]]$|://", text)
    return is_label and bool(_LIST_HEADING.search(text))


def _link(target: str) -> str:
    return f"{LINK_OPENS}{target.strip()}{LINK_CLOSES}"


def _from_markdown(data: bytes) -> Iterable[Paragraph]:
    text = _BY_DEFINITION.sub(r"\1 \\[\2\\]", _FRONT_MATTER.sub("", decode(data)))
    text = _DEFINITION.sub(r"\n\\[\1\\] ", text)
    return _from_tree(parse_html(f"<body>{_MARKDOWN.render(text)}</body>"))


def _from_tree(root: etree._Element) -> Iterable[Paragraph]:
    etree.strip_elements(root, "pre", with_tail=False)
    for code in root.iter("code"):
        code.text = (code.text or "").replace("[", f"[{IN_CODE}")
    for table in root.iter("table"):
        _label_cells(table)
    for paragraph in root.iter("p"):
        bold = len(paragraph) == 1 and paragraph[0].tag in ("b", "strong")
        if bold and not f"{paragraph.text or ''}{paragraph[0].tail or ''}".strip(" \n:"):
            paragraph.tag = "p" if _words(paragraph).endswith((".", "。")) else "h6"
    for line_end in root.iter("br"):
        if re.match(r"\s*(?:\d+\. |\[\d+\])", line_end.tail or ""):
            line_end.tag = "hr"
    for numbered in root.iter("ol"):
        first = int(start) if (start := numbered.get("start", "")).isdecimal() else 1
        for number, item in enumerate(numbered.findall("li"), first):
            _prefix(item, f"{number}. ")
    targets = {element.get("id"): element for element in root.iter("li", "p", "div", "aside")}
    links = list(root.iter("a"))
    for link in links:
        _spell_out(link, targets, len(links))
    for raised in root.iter("sup"):
        if re.fullmatch(r"\d+(?:[,–-] ?\d+)+", raised.text or ""):
            raised.text = f"[{raised.text}]"
    return html_paragraphs(root)


def _label_cells(table: etree._Element) -> None:
    """A row is judged alone, so each cell takes its column's header along."""
    headers: list[str] = []
    for row in table.iter("tr"):
        if row.find("td") is None:
            headers, row.tag = [_words(cell) for cell in row], "nav"
        elif len(row) == len(headers):
            for header, cell in zip(headers, row, strict=True):
                cell.text = f"{header}: " * bool(header) + (cell.text or "")


def _spell_out(link: etree._Element, targets: dict[str | None, etree._Element], most: int) -> None:
    target, words = str(link.attrib.pop("href", "")), _words(link)
    number = _NUMBER.fullmatch(words)
    # In "employs 900 people" a linked number is part of the sentence, and no citation's.
    in_sentence = words.isdecimal() and (int(words) > most or re.match(" ?[a-z%]", link.tail or ""))
    is_mark = number and (target.startswith("#") or not in_sentence)
    if is_mark or words.startswith(("↩", "^")):
        link.text = ""
        del link[:]
    if number and target.startswith("#"):
        note = targets.get(target[1:])
        link.text = f"[{number[1]}]"
        if note is not None and not _words(note).startswith("["):
            _prefix(note, f"[{number[1]}] ")
    elif target and not target.startswith(("#", "mailto:", "javascript:")):
        link.tail = _link(target) + (link.tail or "")


def _words(element: etree._Element) -> str:
    return "".join(map(str, element.itertext())).strip()


def _prefix(element: etree._Element, mark: str) -> None:
    """In place of any number that its list gave it."""
    if not (element.text or "").strip() and len(element) and element[0].tag == "p":
        element = element[0]
    element.text = mark + re.sub(r"^\d+\. ", "", element.text or "")


def _from_word(data: bytes) -> Iterator[Paragraph]:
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
            link.addnext(_run(_link(relation.target_ref)))
    for field in list(root.iter(qn("w:instrText"))):
        if found := _FIELD_LINK.search(field.text or ""):
            field.getparent().addnext(_run(_link(found[1])))


def _run(text: str) -> Any:
    run, content = OxmlElement("w:r"), OxmlElement("w:t")
    content.text = text
    run.append(content)
    return run


def _from_pdf(data: bytes) -> Iterator[Paragraph]:
    """A PDF has only lines. One that stops short of the margin ends its paragraph."""
    lines = [line.strip() for line in read_pdf(data, _with_links).text.split("\n")]
    widths = [len(re.sub(f"{LINK_OPENS}.*?{LINK_CLOSES}", "", line)) for line in lines]
    usual = sorted(widths)[len(widths) * 3 // 4]
    held: list[str] = []
    for line, width, following in zip(lines, widths, [*lines[1:], ""], strict=True):
        if held and _CUT_URL.search(held[-1]) and _REST_OF_URL.match(line):
            held[-1] += line
        else:
            held.append(line)
        # A wrapped line of the body may start with a citation too.
        is_entry = _ENTRY.match(following) and (_ENTRY.match(held[0]) or width < _FULL_LINE * usual)
        starts_item = is_entry or LIST_MARK.match(following) or is_list_heading(following)
        goes_on = following[:1].islower() or (_CUT_URL.search(line) and width >= _FULL_LINE * usual)
        if starts_item or not following or (width < _FULL_LINE * usual and not goes_on):
            text = one_line(" ".join(held))
            bare = len(held) == 1 and not re.search(rf"[.。!\]{LINK_CLOSES}]$|\.\d+$|://", text)
            short = len(text.split()) <= _LONGEST_HEADING and not _ENTRY.match(text)
            yield Paragraph(text, is_heading=bare and short and not LIST_MARK.match(text))
            held = []


def _with_links(page: pypdfium2.PdfPage) -> str:
    raw, words = pypdfium2.raw, page.get_textpage()
    text = str(words.get_text_bounded())
    position, link, area = ctypes.c_int(0), raw.FPDF_LINK(), raw.FS_RECTF()
    done = 0
    while raw.FPDFLink_Enumerate(page, position, link):
        action = raw.FPDFLink_GetAction(link)
        size = raw.FPDFAction_GetURIPath(page.pdf, action, None, 0) if action else 0
        if size and raw.FPDFLink_GetAnnotRect(link, area):
            target = ctypes.create_string_buffer(size)
            raw.FPDFAction_GetURIPath(page.pdf, action, target, size)
            bottom, top = sorted((area.bottom, area.top))
            under = words.get_text_bounded(area.left, bottom, area.right, top).strip()
            start = text.find(under, done) if under in text[done:] else text.find(under)
            if under and start >= 0:
                done = start + len(under)
                text = text[:done] + _link(target.value.decode(errors="replace")) + text[done:]
    return text


_READERS: dict[str, Callable[[bytes], Iterable[Paragraph]]] = {
    **dict.fromkeys((".md", ".markdown", ".txt"), _from_markdown),
    **dict.fromkeys((".html", ".htm"), lambda data: _from_tree(parse_html(decode(data)))),
    ".docx": _from_word,
    ".pdf": _from_pdf,
}
