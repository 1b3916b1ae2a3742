"""Takes out a page's text that has the colour of its background. Text in any doubt stays."""

import re

from lxml import etree

from engine.sources.readers.colours import BLACK, WHITE, blends, from_rgb
from engine.sources.readers.html_styles import EFFECTS, UNSURE, properties
from engine.sources.readers.html_tree import Element

_PICTURES = ("img", "video", "svg", "canvas", "iframe", "object")
_WITH_OWN_COLOURS = ("mark", "button", "select", "textarea", "dialog", "svg", "math")
_MOVES = ("transform", "margin", "margin-top", "margin-bottom", "grid-area", "grid-row", UNSURE)
_WITH_BGCOLOR = ("body", "table", "thead", "tbody", "tfoot", "tr", "td", "th", "col", "colgroup")
_IS_COLOURED = etree.XPath("boolean(//@color | //@bgcolor | //@text | //@style)")
_RGB = re.compile(r"rgba?\( *(\d{1,3})[ ,]+(\d{1,3})[ ,]+(\d{1,3})(?:[ ,/]+1)? *\)")
_NO_NAME = re.compile(r"inherit|initial|unset|revert|currentcolor|transparent|none|auto|.*[^a-z]")


def drop_blended(root: Element, has_linked_sheets: bool = False) -> None:
    """`has_linked_sheets` is whether those that it links to were put into the page."""
    if not _IS_COLOURED(root):
        return
    is_whole = not _has_other_styles(root, has_linked_sheets)
    layered = _layered(root)
    waiting = [(root, BLACK, WHITE)]
    while waiting:
        element, ink, paper = waiting.pop()
        style = properties(element.get("style", ""))
        if any(style.get(name, "none") != "none" for name in EFFECTS):
            continue
        # A sheet that we lack may give any element other colours than its parent's.
        if not is_whole or element.tag in _WITH_OWN_COLOURS:
            ink = paper = ""
        ink = _ink(element, style, ink)
        paper = _paper(element, style, "" if _is_moved(style) else paper)
        paper = "" if element in layered else paper
        if blends(ink, paper) and element.tag not in ("script", "noscript"):
            element.text = element.text and " "
            for child in element:
                child.tail = child.tail and " "
        waiting += [(child, ink, paper) for child in element if child.tag != "head"]


def _has_other_styles(root: Element, has_linked_sheets: bool) -> bool:
    links = [
        one for one in root.iter("link") if "style" in f"{one.get('rel')} {one.get('as')}".lower()
    ]
    # A sheet that was put into the page no longer tells that it is only for printing.
    is_for_all = all(one.get("media", "all") in ("all", "screen") for one in links)
    return (
        bool(links and not (has_linked_sheets and is_for_all))
        or any("@import" in (one.text or "") for one in root.iter("style"))
        or any(
            one.get("src") or re.search("background|class|style", one.text or "")
            for one in root.iter("script")
        )
        or bool(root.xpath("//meta[@name='color-scheme'][contains(@content, 'dark')]"))
    )


def _layered(root: Element) -> set[Element]:
    """The elements in which a picture or a colour may lie behind another element's text."""
    found: set[Element] = set()
    for element in (*root.iterfind("body//*[@style]"), *root.iter("col", "colgroup")):
        style = properties(element.get("style", ""))
        is_layer = element.tag in ("col", "colgroup") or _is_moved(style)
        if is_layer and any(map(_is_painted, element.iter())):
            found.update(element.iterancestors())
    return found


def _is_moved(style: dict[str, str]) -> bool:
    is_shifted = style.get("position") == "relative" and ("top" in style or "bottom" in style)
    is_lifted = style.get("position") in ("absolute", "fixed", "sticky")
    return is_shifted or is_lifted or any(name in style for name in _MOVES)


def _is_painted(element: Element) -> bool:
    style = properties(element.get("style", ""))
    return element.tag in _PICTURES or UNSURE in style or _paper(element, style, "-") != "-"


def _ink(element: Element, style: dict[str, str], inherited: str) -> str:
    if "color" in style:
        return inherited if style["color"] == "inherit" else _colour(style["color"])
    if element.tag in ("font", "body") and (written := element.get("color") or element.get("text")):
        return _colour(written, is_attribute=True)
    # A link has a colour of its own, and so has a table in a page without a doctype.
    return "" if element.tag in ("a", "table") else inherited


def _paper(element: Element, style: dict[str, str], behind: str) -> str:
    if element.get("background") or style.get("background-image", "none") != "none":
        return ""
    fills = {
        behind if style[name] in ("transparent", "none") else _colour(style[name])
        for name in ("background", "background-color")
        if name in style
    }
    if not fills and element.tag in _WITH_BGCOLOR and (written := element.get("bgcolor")):
        return _colour(written, is_attribute=True)
    return "" if len(fills) > 1 else next(iter(fills), behind)


def _colour(written: str, is_attribute: bool = False) -> str:
    written = written.strip().lower()
    if found := _RGB.fullmatch(written):
        return from_rgb(tuple(map(int, found.groups())))
    if re.fullmatch("#[0-9a-f]{3}", written):
        return "#" + "".join(2 * digit for digit in written[1:])
    if re.fullmatch(f"#{'?' * is_attribute}[0-9a-f]{{6}}", written):
        return f"#{written[-6:]}"
    return "" if _NO_NAME.match(written) else written
