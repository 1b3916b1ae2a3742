"""Parses HTML as a browser does, into a tree whose elements carry their own styles."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from html import unescape
from itertools import accumulate
from operator import itemgetter

from lxml import etree
from selectolax.lexbor import LexborHTMLParser, LexborNode

from engine.errors import Unreadable
from engine.sources.readers.html_styles import sheet_styles
from engine.text.characters import tidy
from engine.text.sentences import one_line

Element = etree._Element

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
LISTS = frozenset({"ul", "ol", "dl", "table", "pre"})
BLOCKS = frozenset(
    {
        *HEADINGS,
        *LISTS,
        *("address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "div"),
        *("details", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header", "hr"),
        *("html", "legend", "li", "main", "nav", "p", "section", "summary", "tr"),
    }
)
BREAK = "\0"
"""Stands for the end of a line that is shown. No text in a tree holds it."""

_BETWEEN_FIGURES = re.compile(r"(?<=\d)\s*+\0[\s\0]*+(?=\d)")
_ENTITY = re.compile(r"&(?:#\w{1,8}|shy);")
# XHTML closes these in their opening tag. Read as HTML, <title/> would swallow the page.
_SELF_CLOSED = re.compile(r"""<(?!br\b)([a-z][\w:-]*+)([^<>]*+)(?<=/)>""")
# Pygments and Sphinx wrap each word of code. These are half of a manual's elements.
_HIGHLIGHTED = re.compile(r'<span class="(?:pre|[nopw]|[kmnos][a-z12])">([^<]*)</span>')
_CONTAINER = re.compile(r"<(/?)(?:div|span|[uod]l|blockquote|section|article)\b", re.IGNORECASE)
_FONT = re.compile(r"<(/(?=(?:font|[bisu]|em|strong)>)|(?:font|[bisu]|em|strong) [^<>]*)", re.I)
_DEEPEST = 3000
_MOST_REOPENED = 5_000_000
_TOO_DEEP = "its elements are nested too deeply, or too many are left open"


def parse_html(text: str) -> Element:
    _refuse_tangled(text)
    text = _SELF_CLOSED.sub(_closed, _ENTITY.sub(_tidied, text))
    if "<pre" in text:
        text = _HIGHLIGHTED.sub(itemgetter(1), text)
    page = LexborHTMLParser(text, scripting=True)
    root = etree.HTMLParser().makeelement("html")
    styles = sheet_styles(page)
    level = [(page.root, root)] if page.root else []
    if page.root:
        root.set(
            "style",
            tidy(styles.get(page.root.mem_id, "") + (page.root.attributes.get("style") or "")),
        )
    for _ in range(_DEEPEST):
        level = [inner for pair in level for inner in _copy_children(*pair, styles)]
        if not level:
            return root
    raise Unreadable(_TOO_DEEP)


def _refuse_tangled(text: str) -> None:
    """Before parsing, whose time grows with the square of the depth."""
    if (tags := text.count("<")) < _DEEPEST:
        return
    depths = accumulate(-1 if closes else 1 for closes in _CONTAINER.findall(text))
    # A browser opens each different font that was left open again in every later paragraph.
    fonts = _FONT.findall(text)
    left_open = len(set(fonts)) - fonts.count("/")
    if max(depths, default=0) > _DEEPEST or left_open * tags > _MOST_REOPENED:
        raise Unreadable(_TOO_DEEP)


def _closed(tag: re.Match[str]) -> str:
    ends_address = re.search(r"""=[^\s"']*/$""", tag[2])  # as in <a href=/docs/>
    return tag[0] if ends_address else f"<{tag[1]}{tag[2][:-1]}></{tag[1]}>"


def _tidied(entity: re.Match[str]) -> str:
    character = unescape(entity[0])
    return entity[0] if character and character == tidy(character) else tidy(character)


def _copy_children(
    source: LexborNode, parent: Element, styles: Mapping[int, str]
) -> list[tuple[LexborNode, Element]]:
    """Into lxml's tree, which trafilatura needs and which is quicker to search and to change."""
    copies: list[tuple[LexborNode, Element]] = []
    last, node = None, source.first_child
    while node is not None:
        if node.is_element_node:
            last = _copy(node, parent)
            if styles and node.mem_id in styles:
                last.set("style", tidy(styles[node.mem_id]) + last.get("style", ""))
            inner = node.first_child
            if inner is not None and inner.next is None and not inner.is_element_node:
                _append(last, None, inner.text_content or "")  # as in most elements
            elif inner is not None:
                copies.append((node, last))
        elif text := node.text_content:
            _append(parent, last, text)
        node = node.next
    return copies


def _copy(node: LexborNode, parent: Element) -> Element:
    try:
        element = etree.SubElement(parent, node.tag or "span")
    except ValueError:  # a browser takes any name, such as <ann@example.org"
        element = etree.SubElement(parent, "span")
    for name, value in node.attributes.items():
        try:
            element.set(name, value or "")
        except ValueError:
            continue
    return element


def _append(parent: Element, last: Element | None, text: str) -> None:
    holder, side = (parent, "text") if last is None else (last, "tail")
    text = (getattr(holder, side) or "") + text
    try:
        setattr(holder, side, text)
    except ValueError:  # a control character
        setattr(holder, side, tidy(text))


class Names:
    """Finds a tree's elements by class, ARIA role or EPUB type."""

    def __init__(self, root: Element) -> None:
        spelt: defaultdict[str, list[Element]] = defaultdict(list)
        for element in root.iterfind("body//*"):
            for attribute, value in element.items():
                if attribute in ("class", "role", "epub:type"):
                    spelt[str(value)].append(element)
        self._named: defaultdict[str, list[Element]] = defaultdict(list)
        for names, elements in spelt.items():
            for name in names.lower().split():
                self._named[name] += elements

    def having(self, *names: str) -> list[Element]:
        return list(dict.fromkeys(one for name in names for one in self._named.get(name, ())))


def names_of(element: Element) -> str:
    """Its classes, role and id, in lower case."""
    return " ".join(element.get(one, "") for one in ("class", "role", "epub:type", "id")).lower()


def raw_text(element: Element) -> str:
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def line_of(pieces: Iterable[str]) -> str:
    """With only a space between them, 120 above 340 would read as 120 340."""
    if BREAK in (text := "".join(pieces)):
        text = _BETWEEN_FIGURES.sub("; ", text).replace(BREAK, " ")
    return one_line(text)


def words(element: Element) -> str:
    """Its text on one line, with its blocks apart."""
    if not len(element):
        return one_line(element.text or "")
    pieces: list[str] = []
    for event, inner in etree.iterwalk(element, events=("start", "end")):
        if inner.tag in BLOCKS or inner.tag in ("br", "td", "th"):
            pieces.append(BREAK)
        if event == "start":
            pieces.append(inner.text or "")
        elif inner is not element:
            pieces.append(inner.tail or "")
    return line_of(pieces)


def text_before(element: Element) -> str:
    """The last piece of text ahead of it in its paragraph."""
    while (parent := element.getparent()) is not None:
        for sibling in element.itersiblings(preceding=True):
            if sibling.tail or sibling.tag in BLOCKS or sibling.tag == "br":
                return sibling.tail or ""
            if text := raw_text(sibling):
                return text
        if parent.text or parent.tag in BLOCKS or parent.tag in ("td", "th"):
            return parent.text or ""
        element = parent
    return ""


def text_after(element: Element) -> str:
    """The first piece of text behind it in its parent."""
    after = element.getnext()
    if element.tail or after is None or after.tag in BLOCKS:
        return element.tail or ""
    return raw_text(after)


def touches_figure(element: Element) -> bool:
    """Whether its first or last digit would run into one beside it."""
    text = raw_text(element)
    return (text[:1].isdigit() and text_before(element)[-1:].isdigit()) or (
        text[-1:].isdigit() and text_after(element)[:1].isdigit()
    )


def span_of(cell: Element, name: str) -> int:
    written = cell.get(name, "").strip()[:4]
    return max(int(written), 1) if written.isdecimal() else 1


def own_rows(table: Element) -> list[Element]:
    return [row for row in table.iter("tr") if next(row.iterancestors("table")) is table]


def rewrite(element: Element, text: str = "") -> None:
    """Leaves only `text` in its place."""
    tail = element.tail
    element.clear()
    element.tag, element.text, element.tail = "span", text, tail


def prefix(element: Element, text: str) -> None:
    """Puts `text` ahead of its first words, in their paragraph."""
    while not (element.text or "").strip() and len(element) and element[0].tag in BLOCKS - LISTS:
        element = element[0]
    element.text = text + (element.text or "")
