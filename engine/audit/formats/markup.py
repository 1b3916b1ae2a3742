"""Reports in Markdown or HTML."""

import re
from collections.abc import Iterable

from lxml import etree
from markdown_it import MarkdownIt

from engine.audit.formats.limit import refuse_long
from engine.audit.formats.marks import IN_CODE, marked_link
from engine.sources.document import Paragraph
from engine.sources.readers.html import html_paragraphs
from engine.sources.readers.html_inline import number_lists
from engine.sources.readers.html_tree import parse_html
from engine.sources.readers.markdown_source import visible
from engine.text.decoding import decode, decode_html

_MARKDOWN = MarkdownIt("commonmark").enable("table").enable("strikethrough")
# Plain text may cite as Markdown does, but an indent is no code there and <b> no tag.
_TEXT = MarkdownIt("commonmark", {"html": False}).enable("table").disable("code")
_COPIED_FROM_CHAT = re.compile(r"\s*(`{3,})(?:markdown|md)? *\n(.*)\n\1\s*", re.DOTALL)
# Left alone, Markdown would hide these lines and read "[1][2]" as one link.
_DEFINITION = re.compile(r"^ {0,3}\[(\d+|\^[^\]\s]+)\]: *", re.MULTILINE)
_BY_DEFINITION = re.compile(r"\[([^\]\d^][^\]]*)\]\[(\d+)\]")
_NUMBER = re.compile(r"\[?\^?(\d{1,3})\]?")


def from_html(data: bytes) -> Iterable[Paragraph]:
    return _from_tree(parse_html(decode_html(data)))


def from_markdown(data: bytes) -> Iterable[Paragraph]:
    return _rendered(decode(data), _MARKDOWN)


def from_text(data: bytes) -> Iterable[Paragraph]:
    return _rendered(decode(data), _TEXT)


def _rendered(written: str, markdown: MarkdownIt) -> Iterable[Paragraph]:
    fenced = _COPIED_FROM_CHAT.fullmatch(written)
    text = visible(fenced[2] if fenced else written)
    refuse_long(len(text))
    text = _DEFINITION.sub(r"\n\\[\1\\] ", _BY_DEFINITION.sub(r"\1 \\[\2\\]", text))
    return _from_tree(parse_html(f"<body>{markdown.render(text)}</body>"))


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
    number_lists(root)
    targets = {element.get("id"): element for element in root.iter("li", "p", "div", "aside")}
    links = list(root.iter("a"))
    for link in links:
        _spell_out(link, targets, len(links))
    for raised in root.iter("sup"):
        if re.fullmatch(r"\d+(?:[,–-] ?\d+)+", raised.text or ""):
            raised.text = f"[{raised.text}]"
        elif (raised.text or "").isdigit():
            raised.text = f"^{raised.text}"
        # Spelt out, it is not taken for a footnote's mark, and the list of sources stays whole.
        if raised.find("a") is not None or _words(raised).startswith(("[", "^")):
            raised.tag = "span"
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
        link.tail = marked_link(target) + (link.tail or "")


def _words(element: etree._Element) -> str:
    return "".join(map(str, element.itertext())).strip()


def _prefix(element: etree._Element, mark: str) -> None:
    """In place of any number that its list gave it."""
    if not (element.text or "").strip() and len(element) and element[0].tag == "p":
        element = element[0]
    element.text = mark + re.sub(r"^\d+\. ", "", element.text or "")
