"""Walks a page from the top, and cuts it into headings, terms, paragraphs, code and tables."""

import re
from typing import Any, NamedTuple

from lxml import etree

from engine.sources.document import REMARK, TERM_LEVEL, Paragraph
from engine.sources.readers.html_roles import LABEL, NAVIGATION, PART, TERM
from engine.sources.readers.html_tables import html_rows, is_one_line, tables_apart
from engine.sources.readers.html_tree import (
    BLOCKS,
    BREAK,
    HEADINGS,
    LISTS,
    Element,
    line_of,
    raw_text,
    words,
)
from engine.sources.tables.captions import Part
from engine.sources.tables.grid import Grid
from engine.sources.tables.headers import has_divided_headers, names_columns
from engine.text.sentences import one_line
from engine.values import TextKind

# A heading inside one of these heads nothing after it.
_ENCLOSING = ("aside", "details", "figure", "dd", "fieldset")
_MENU_LINK_SHARE = 0.9
_NOT_LETTERS = re.compile(r"[\W\d]+")
_LONGEST_HEADING = 300  # characters


class Placed(NamedTuple):
    part: Part
    element: Element
    """The innermost block that holds it."""


def blocks_of(root: Element, finds_tables: bool = True, keeps_links: bool = False) -> list[Placed]:
    """With `keeps_links`, a line that is only a link stays, as navigation."""
    reader = _Reader(finds_tables, keeps_links)
    walk: Any = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if event == "end":
            if element.tag in BLOCKS:
                reader.close(element)
            text = None if element is root else element.tail
        elif reader.open(element):
            walk.skip_subtree()
            continue
        else:
            text = element.text
        if text and (reader.pieces or not text.isspace()):
            reader.pieces.append(text)
    return reader.blocks


def paragraphs_of(root: Element, keeps_links: bool = False) -> list[Paragraph]:
    """With each row of a table as a paragraph like any other."""
    parts = (part for part, _ in blocks_of(root, finds_tables=False, keeps_links=keeps_links))
    return [part for part in parts if isinstance(part, Paragraph) and part.text]


class _Reader:
    def __init__(self, finds_tables: bool, keeps_links: bool) -> None:
        self.blocks: list[Placed] = []
        self.pieces: list[str] = []
        """The text of the paragraph that is being read."""
        self._within: list[Element] = []
        self._finds_tables, self._keeps_links = finds_tables, keeps_links
        self._linked = self._lists = 0
        self._label = ""
        self._navigation: Element | None = None
        self._scopes: list[Element] = []
        """For each open term, the element with which it ends."""
        self._sections: dict[Element, int] = {}
        """The level of the heading that opens each <section>."""
        self._is_introduced = False

    def open(self, element: Element) -> bool:
        """Whether that has read all of the element."""
        tag = element.tag
        if tag in BLOCKS:
            self._end_paragraph()
            self._within.append(element)
            self._lists += tag in LISTS
            return self._open_block(element)
        if tag == "br":
            self.pieces.append(BREAK)
        elif tag in ("td", "th"):
            self.pieces.append(" | ")
            if is_one_line(element):  # Word wraps it in a paragraph, which would break up its row
                element[0].tag = "span"
        elif tag == "a" and element.get("href"):
            self._linked += _letters(raw_text(element))
        return False

    def close(self, element: Element) -> None:
        self._end_paragraph()
        self._lists -= element.tag in LISTS
        if element is self._navigation:
            self._navigation = None
        if element in self._scopes:
            del self._scopes[self._scopes.index(element) :]
            self._add(Paragraph("", TERM_LEVEL + len(self._scopes)))
        if element.tag == "section" and self._sections.get(element, 0) > 1:
            self._add(Paragraph("", self._sections[element]))
        if element.tag == "html":
            self._end_label()
        self._within.pop()

    def _add(self, part: Part) -> None:
        self.blocks.append(Placed(part, self._within[-1]))

    def _open_block(self, element: Element) -> bool:
        tag, part = element.tag, element.get(PART)
        if part == NAVIGATION and self._navigation is None:
            self._navigation = element
        if tag == "pre":
            self._code(element)
        elif tag == "table":
            return self._finds_tables and self._navigation is None and self._table(element)
        elif part in (LABEL, TERM) or tag in HEADINGS or tag in ("dt", "summary", "legend"):
            return self._title(element)
        return tag == "pre"

    def _code(self, pre: Element) -> None:
        for line in pre.iterdescendants("br", "div", "p", "li"):
            if not raw_text(line).endswith("\n") and (line.tag == "br" or not line.tail):
                line.tail = "\n" + (line.tail or "")
        if text := raw_text(pre).replace("\xa0", " ").rstrip().lstrip("\n"):
            self._end_label()
            self._add(Paragraph(text, in_list=True, kind=TextKind.CODE))

    def _table(self, table: Element, name: str = "") -> bool:
        """A table in a cell that has headers of its own follows, under the name of its row."""
        inner = tables_apart(table)
        if rows := html_rows(table):
            self._end_label()
            plain = [one._replace(level=0) for one in paragraphs_of(table, self._keeps_links)]
            caption = " ".join([name, *map(words, table.findall("caption"))]).strip()
            is_wide = len(rows) > 2 and len(rows[0].texts) > 2
            is_headed = (is_wide and names_columns(rows)) or has_divided_headers(rows)
            self._add(Grid(rows, plain, caption, is_headed))
        for label, nested in inner:
            if not self._table(nested, f"{name} {label}".strip()):
                self.blocks += blocks_of(nested, keeps_links=self._keeps_links)
        return bool(rows)

    def _title(self, element: Element) -> bool:
        text = words(element)
        if element.tag in HEADINGS and (
            len(text) > _LONGEST_HEADING or element.find("p[2]") is not None
        ):
            return self._unclosed_heading(element)
        if not text or (self._navigation is not None and element.tag not in HEADINGS):
            return False
        self._end_label()
        if element.get(PART) == LABEL or (
            REMARK.fullmatch(text) and element.tag not in ("h1", "dt")
        ):
            self._label = text
        elif element.tag in HEADINGS and not _is_enclosed(element):
            self._heading(element, text)
        elif element.tag == "dt" and not _is_defined(element):
            return False
        else:
            self._term(element, text)
        return True

    def _unclosed_heading(self, element: Element) -> bool:
        """It holds the paragraphs that follow it."""
        text = one_line(element.text or "")
        if len(element) and element[0].tag in BLOCKS and 0 < len(text) <= _LONGEST_HEADING:
            self._heading(element, text)
            element.text = ""
        return False

    def _heading(self, element: Element, text: str) -> None:
        level = int(element.tag[1])
        self._scopes.clear()
        self._add(Paragraph(text, level))
        parent = element.getparent()
        # Page builders give a heading a <section> of its own, with its text in the next.
        is_whole = element.getnext() is not None and len(list(element.iterancestors("section"))) > 1
        if parent is not None and parent.tag == "section" and is_whole:
            self._sections.setdefault(parent, level)

    def _term(self, element: Element, text: str) -> None:
        scope = _scope(element)
        if scope not in self._scopes:
            self._scopes.append(scope)
        del self._scopes[self._scopes.index(scope) + 1 :]
        level, before = TERM_LEVEL + len(self._scopes) - 1, element.getprevious()
        last = self.blocks[-1].part if self.blocks else None
        shares = before is not None and element.tag == before.tag == "dt"
        if shares and isinstance(last, Paragraph) and last.text and last.level == level:
            self.blocks[-1] = Placed(last._replace(text=f"{last.text}, {text}"), element)
        else:
            self._add(Paragraph(text, level, in_list=self._lists > 0))

    def _end_label(self) -> None:
        if self._label:
            self._add(Paragraph(self._label))
            self._label = ""

    def _end_paragraph(self) -> None:
        if not self.pieces:
            self._linked = 0
            return
        text, linked = line_of(self.pieces).strip(" |¶"), self._linked
        self.pieces, self._linked = [], 0
        if not text:
            return
        in_list = self._lists > 0
        is_headed = self._label or self._scopes or (in_list and self._is_introduced)
        # A link that was left open makes links of all the sentences after it.
        is_content = is_headed or text.endswith((".", "。"))
        is_link = not is_content and linked and linked >= _MENU_LINK_SHARE * _letters(text)
        if self._navigation is not None or (is_link and self._keeps_links):
            self._add(Paragraph(text, in_list=in_list, kind=TextKind.NAVIGATION))
        elif not is_link:
            if self._label:
                text, self._label = f"{self._label.rstrip(':：')}: {text}", ""
            self._add(Paragraph(text, in_list=in_list))
        if not in_list:
            self._is_introduced = text.endswith((":", "："))


def _letters(text: str) -> int:
    return len(_NOT_LETTERS.sub("", text))


def _is_enclosed(heading: Element) -> bool:
    return heading.tag != "h1" and next(heading.iterancestors(*_ENCLOSING), None) is not None


def _is_defined(term: Element) -> bool:
    return next(term.itersiblings("dd"), None) is not None


def _scope(term: Element) -> Element:
    """The nearest block that holds both the term and something after it."""
    for parent in term.iterancestors():
        if parent.tag in BLOCKS and (term.getnext() is not None or (term.tail or "").strip()):
            return parent
        if parent.tag in _ENCLOSING:
            return parent
        term = parent
    return term
