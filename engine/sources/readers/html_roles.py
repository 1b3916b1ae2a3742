"""Tells what the parts of a page are for: navigation, a remark, a term, a heading.

What it finds is written into the tree as a tag, or as the attribute `PART`.
"""

import re
from collections.abc import Callable

from lxml import etree

from engine.sources.readers.html_hidden import is_toggle
from engine.sources.readers.html_styles import properties
from engine.sources.readers.html_tree import (
    BLOCKS,
    HEADINGS,
    Element,
    Names,
    names_of,
    raw_text,
    rewrite,
    words,
)
from engine.text.sentences import one_line

PART = "deepthink-part"
NAVIGATION, LABEL, TERM = "navigation", "label", "term"

_MENUS = (
    *("navigation", "breadcrumb", "breadcrumbs", "nav", "navbar", "navfooter", "navheader"),
    *("menu", "toc", "doc-toc"),
)
_REMARKS = (
    *("admonition", "admonitionblock", "alert", "callout", "markdown-alert", "note", "tip"),
    *("warning", "caution", "important", "doc-tip", "doc-notice"),
)
_TABLE_ROLES = {"table": "table", "grid": "table", "rowgroup": "tbody", "row": "tr"}
_TABLE_ROLES |= {"cell": "td", "gridcell": "td", "columnheader": "th", "rowheader": "th"}
_CODE_NUMBERS = ("linenos", "lineno", "linenodiv", "line-numbers-rows", "gutter", "viewcode-link")
_SENTENCE_ENDS = (".", "。", "!", "！")
_BOLD = re.compile(r"bold|[6-9]00")
_LARGE = re.compile(
    r"(?:[2-9]\d(?:\.\d+)?p[xt]|1[5-9](?:\.\d+)?pt|(?:1\.[4-9]|[2-4])[\d.]*em|x+-large)$"
)
_LONGEST_TITLE, _LONGEST_QUESTION = 100, 400  # characters
_LONGEST_MENU = 400  # characters outside its links
_LINKED_SHARE = 0.6


def mark_roles(root: Element, names: Names) -> None:
    _drop_furniture(root, names)
    for heading in names.having("heading"):
        if heading.get("role") == "heading":
            level = f"h{heading.get('aria-level', '')}"
            heading.tag = level if level in HEADINGS else "h2"
    for role, tag in _TABLE_ROLES.items():
        for part in names.having(role):
            if part.get("role") == role and part.tag in ("div", "span"):
                part.tag = tag
    for remark in names.having(*_REMARKS):
        _mark_remark(remark)
    for part in names.having("sidebar", "complementary"):
        if part.tag == "div":
            part.tag = "aside"
    _mark_buttons(root)
    _mark_questions(root)
    _mark_titles(root, _is_bold)
    _mark_titles(root, _is_large)
    _mark_navigation(root, names)
    _raise_title(root)


def _drop_furniture(root: Element, names: Names) -> None:
    menus = [one for one in names.having(*_MENUS) if one.tag in ("div", "ul", "ol", "header")]
    for menu in [*root.iter("nav"), *menus]:
        if _holds_content(menu):
            menu.attrib.clear()
        else:
            rewrite(menu)
        menu.tag = "div" if menu.tag in ("nav", "span") else menu.tag
    for numbers in names.having(*_CODE_NUMBERS):
        if re.fullmatch(r"[\d\s]*|\[\w+\]", raw_text(numbers)) and numbers.tag != "td":
            rewrite(numbers)
    for citation in names.having("reference"):  # a wiki's mark for a work in its list
        if citation.tag == "sup":
            rewrite(citation)
    for link in list(root.iter("a")):
        # A permalink's mark, or an arrow back from a footnote.
        if "#" in link.get("href", "") and re.fullmatch(r"\s*[¶§#🔗↩↑⚓∞]\W*", raw_text(link)):
            rewrite(link)


def _holds_content(menu: Element) -> bool:
    """A menu that its author did not close holds the rest of the page."""
    if next(menu.iter("main", "article"), None) is not None:
        return True
    if any(words(p).endswith(_SENTENCE_ENDS) and not _is_linked(p) for p in menu.iter("p", "td")):
        return True
    if any(title.find(".//a") is None for title in menu.iter("h1")):
        return True
    # A restaurant has a menu too.
    most = 0 if "menu" in menu.get("class", "").split() and menu.tag != "nav" else _LONGEST_MENU
    return "toc" not in names_of(menu) and _unlinked(menu) > most and not _is_linked(menu)


def _mark_remark(remark: Element) -> None:
    headings = list(remark.iter(*HEADINGS))
    if remark.tag not in BLOCKS or len(headings) > 1 or any(one.tag == "h1" for one in headings):
        return  # an exported note, say, and no remark within a text
    if len(remark) == 1 and remark[0].tag == "table" and len(remark.findall(".//tr")) <= 2:
        for part in remark[0].iter("table", "tr", "td", "th"):  # it sets an icon beside the text
            if part.tag == "th":
                part.set(PART, LABEL)
            part.tag = "div"
        etree.strip_elements(remark, "img", with_tail=False)
    for part in remark.iterdescendants(*BLOCKS):
        if part.tag in HEADINGS or re.search(r"(?:title|heading)\b", part.get("class", "")):
            part.tag = "p"
            part.set(PART, LABEL)
            return


def _mark_buttons(root: Element) -> None:
    """One that is a heading or unfolds an answer is text. Any other is a control."""
    for button in list(root.iter("button")):
        is_title = next(button.iterancestors(*HEADINGS, "dt", "summary", "th"), None) is not None
        text = words(button)
        folds = "aria-expanded" in button.attrib or re.search("accordion|collaps", names_of(button))
        if is_title and text == words(next(button.iterancestors(*BLOCKS, "th"))):
            button.tag = "span"
        elif not is_title and (folds or text.endswith(("?", "？"))) and _is_alone(button):
            button.tag = "summary"
        elif len(text) > _LONGEST_TITLE or button.find(".//p") is not None:  # it was left open
            button.tag = "div"
        else:
            rewrite(button)


def _mark_questions(root: Element) -> None:
    """Those that a script unfolds, with no button."""
    asking = (one for one in root.iter() if one.text and one.text.rstrip().endswith(("?", "？")))
    for inner in list(asking):
        for part in (inner, *list(inner.iterancestors())[:2]):
            is_plain = part.tag in ("div", "p", "a", "label")
            if is_plain and is_toggle(part) and _is_alone(part) and _is_question(part):
                part.tag = "summary"
                break


def _is_question(element: Element) -> bool:
    text = words(element)
    is_short = len(text) <= _LONGEST_QUESTION and text.endswith(("?", "？"))
    return is_short and text.count(text[-1]) == 1 and next(element.iter(*HEADINGS), None) is None


def _is_alone(element: Element) -> bool:
    """Whether it is no part of a running sentence."""
    parent = element.getparent()
    return parent is not None and not f"{parent.text or ''}{element.tail or ''}".strip()


def _mark_titles(root: Element, stands_out: Callable[[Element], bool]) -> None:
    """Many authors write a title, a term or a question as a paragraph in bold or large type."""
    for paragraph in root.iter("p", "div"):
        if paragraph.get(PART) or not _is_all(paragraph, stands_out):
            continue
        text, below = words(paragraph), paragraph.getnext()
        if (
            below is None
            or _is_all(below, stands_out)
            or next(below.iter("table", *HEADINGS), None) is not None
        ):
            continue
        is_long = len(text) > _LONGEST_TITLE and not text.endswith(("?", "？", ";"))
        is_sentence = text.endswith((*_SENTENCE_ENDS, ":", "：")) or is_long
        if len(text) <= _LONGEST_QUESTION and not is_sentence and re.search(r"[^\W\d]", text):
            paragraph.set(PART, TERM)


def _is_all(paragraph: Element, stands_out: Callable[[Element], bool]) -> bool:
    if (paragraph.text or "").strip():
        return not len(paragraph) and stands_out(paragraph)
    is_found = False
    for part in paragraph:
        if part.tag in BLOCKS or (part.tail or "").strip():
            return False
        if stands_out(part):
            is_found = True
        elif part.tag not in ("i", "em", "var") and raw_text(part).strip():
            return False
    return is_found


def _is_bold(element: Element) -> bool:
    weight = properties(element.get("style", "")).get("font-weight", "")
    return element.tag in ("b", "strong") or bool(_BOLD.match(weight))


def _is_large(element: Element) -> bool:
    size = properties(element.get("style", "")).get("font-size", "")
    return element.get("size") in ("5", "6", "7", "+2", "+3") or bool(_LARGE.match(size))


def _mark_navigation(root: Element, names: Names) -> None:
    for part in names.having(
        "doc-index", "indexdiv", "indextable", "toctree-wrapper", "contentinfo"
    ):
        part.set(PART, NAVIGATION)
    for footer in [*root.iter("footer"), *names.having("footer")]:
        if next(footer.iterancestors("article", "blockquote", "main", "section"), None) is None:
            footer.set(PART, NAVIGATION)
    for listing in root.iter("ul", "ol", "dl", "table"):
        is_marked = any(outer.get(PART) == NAVIGATION for outer in listing.iterancestors())
        if not is_marked and _is_index(listing):
            listing.set(PART, NAVIGATION)


def _is_index(listing: Element) -> bool:
    """A list that is mostly links, unless a sentence introduces it or it is a table of data."""
    if len(listing.findall(".//a[@href]")) < 3:
        return False
    # In a back-of-book index the words are plain, and each entry ends in the link to its place.
    entries = listing.findall("li") or listing.findall("dt")
    is_pointing = len(entries) > 9 and sum(map(_ends_in_link, entries)) > 0.8 * len(entries)
    if not _is_linked(listing, _LINKED_SHARE / 2 if is_pointing else _LINKED_SHARE):
        return False
    before = listing.getprevious()
    is_introduced = before is not None and raw_text(before).rstrip().endswith((":", "："))
    return not is_introduced and listing.find(".//th") is None


def _ends_in_link(entry: Element) -> bool:
    return len(entry) > 0 and entry[-1].tag == "a" and not (entry[-1].tail or "").strip()


def _unlinked(element: Element) -> int:
    links = (link for link in element.iter("a") if link.get("href"))
    return _size(element) - sum(map(_size, links))


def _size(element: Element) -> int:
    return len("".join(raw_text(element).split()))


def _is_linked(element: Element, share: float = _LINKED_SHARE) -> bool:
    return _unlinked(element) < (1 - share) * _size(element)


def _raise_title(root: Element) -> None:
    """A reference page sets its title and its sections' headings at the same level."""
    first = next(root.iter(*HEADINGS), None)
    if first is not None and words(first) == one_line(root.findtext("head/title") or ""):
        first.tag = "h1"
