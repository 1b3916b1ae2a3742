"""Spells out what a browser shows without words: raised text, icons, form values, list numbers."""

import re

from engine.sources.marks import lowered, raised
from engine.sources.readers.html_generated import COUNTED
from engine.sources.readers.html_styles import properties
from engine.sources.readers.html_tree import (
    Element,
    Names,
    prefix,
    raw_text,
    rewrite,
    text_after,
    text_before,
    touches_figure,
    words,
)
from engine.sources.readers.numerals import CSS_STYLES, in_css_style
from engine.sources.readers.symbol_fonts import in_unicode

FILLED = "deepthink-filled"
"""The attribute of what was a form's field with a value."""

_INLINE = ("span", "font", "a", "small", "i", "b", "em", "strong")
_LONGEST_SCRIPT = 60  # characters
_LENGTH = re.compile(r"(-?)\d*\.?\d*[1-9]")
_SMALLER = re.compile(r"0?\.[1-8]\d*r?em|[1-8]\d(?:\.\d+)?%|(?:x+-)?small(?:er)?")
_MARGINS = ("margin-left", "margin-right", "padding-left", "padding-right")
_TICK = re.compile(r"[✓✔✅]|\\271[34]|(?:^|[ _/#-])(?:check|checkmark|tick)(?![a-z])")
_CROSS = re.compile(
    r"[✕-✘❌×]|\\271[5-8]|(?:^|[ _/#-])(?:times|xmark|cross|close)(?![a-z])"
    r"|-x(?:-circle|-lg)?(?: |$)"
)
_FILE_NAME = re.compile(r"\.(?:png|jpe?g|gif|svg|webp)$", re.IGNORECASE)
_WITHOUT_VALUE = ("hidden", "password", "submit", "button", "reset", "image", "search", "file")


def apply_styles(root: Element, names: Names) -> None:
    """Turns text that a style raises or lowers into <sup> or <sub>, and symbol fonts into signs."""
    for tag, classes in (
        ("sup", ("sup", "superscript", "align-super")),
        ("sub", ("subscript", "align-sub")),
    ):
        for element in names.having(*classes):
            element.tag = tag if element.tag in _INLINE else element.tag
    for element in root.iterfind("body//*[@style]"):
        if element.tag in _INLINE and (tag := _shift(element)):
            element.tag = tag
        else:
            for part in _standing_apart(element):
                _set_apart(part)
    # What is drawn for the eye alone has a twin for screen readers beside it.
    for drawn in filter(touches_figure, root.findall("body//span[@aria-hidden='true']")):
        _set_apart(drawn)
    for small in root.iterfind("body//small"):
        small.tag = "sup" if _follows_figure(small) else small.tag
    for element in [*root.iterfind("body//*[@style]"), *root.iterfind("body//font[@face]")]:
        if in_unicode("m", font := _font(element)) != "m":
            _draw(element, font)


def _standing_apart(element: Element) -> list[Element]:
    """It or its children, where their style puts room around them."""
    style = properties(element.get("style", ""))
    display = style.get("display", "")
    is_spaced = _LENGTH.match(style.get("gap", "")) or style.get("flex-direction") == "column"
    parts = list(element) if display.endswith("grid") or ("flex" in display and is_spaced) else []
    # Margins also adjust the letters of a word.
    if display == "block" or (any(map(style.get, _MARGINS)) and _is_between_figures(element)):
        parts.append(element)
    return [part for part in parts if part.tag in _INLINE]


def _is_between_figures(element: Element) -> bool:
    """Three digits after a thin gap are the thousands of one figure."""
    is_group = re.fullmatch(r"\d{3}", raw_text(element)) and text_before(element)[-1:].isdigit()
    return element.tag in _INLINE and touches_figure(element) and not is_group


def _set_apart(element: Element) -> None:
    if raw_text(element)[:1].isdigit() and text_before(element)[-1:].isdigit():
        element.addprevious(element.makeelement("br"))
    if raw_text(element)[-1:].isdigit() and text_after(element)[:1].isdigit():
        element.append(element.makeelement("br"))
    element.text, element.tail = f" {element.text or ''}", f" {element.tail or ''}"


def _follows_figure(element: Element) -> bool:
    """As a mark or the cents of a price do, in smaller type."""
    return bool(re.fullmatch(r"\d\d?", raw_text(element))) and text_before(element)[-1:].isdigit()


def _shift(element: Element) -> str:
    style = properties(element.get("style", ""))
    align = style.get("vertical-align", "")
    if (
        next(element.iterancestors("sup", "sub"), None) is not None
        or element.find("sup") is not None
    ):
        return ""
    if align in ("super", "sub"):
        return align[:3]
    # These also line up icons and badges, which stand apart from the word before them.
    up, down = _LENGTH.match(align), _LENGTH.match(style.get("top", ""))
    is_top = align in ("top", "text-top") and "font-size" in style
    is_moved = style.get("position") == "relative"
    up = up or (_LENGTH.match(style.get("bottom", "")) if is_moved else None)
    if not (up or is_top or (down and is_moved)):
        # An editor cuts a figure into pieces that all have the same style.
        is_alike = element.xpath("preceding-sibling::*[1]/@style") == [element.get("style")]
        is_small = "transform" in style or _SMALLER.fullmatch(style.get("font-size", ""))
        return "sup" if is_small and not is_alike and _follows_figure(element) else ""
    if not 0 < len(raw_text(element).strip()) <= 6 or not text_before(element)[-1:].strip():
        return ""
    return "sup" if is_top or (up and not up[1]) or (down and down[1]) else "sub"


def _font(element: Element) -> str:
    family = properties(element.get("style", "")).get("font-family") or element.get("face", "")
    return family.partition(",")[0].strip()


def _draw(element: Element, font: str) -> None:
    """Up to the elements that have a font of their own."""
    waiting = [element]
    while waiting:
        part = waiting.pop()
        part.text = in_unicode(part.text or "", font)
        for inner in part:
            inner.tail = in_unicode(inner.tail or "", font)
        waiting += [inner for inner in part if not _font(inner)]
    element.attrib.pop("face", "")
    element.set("style", f"{element.get('style', '')};font-family:serif")


def write_scripts(root: Element) -> None:
    for script in reversed(list(root.iter("sup", "sub"))):
        text, before = raw_text(script), script.getprevious()
        if len(text) > _LONGEST_SCRIPT or not text.strip():
            continue  # it is small print
        if before is not None and before.tag == script.tag and not before.tail:
            # An editor may set the minus and the 6 of one exponent apart.
            before.text, before[:] = raw_text(before) + text, []
            rewrite(script)
        elif script.tag == "sub":
            script.text, script[:] = lowered(text, text_before(script)), []
        elif _is_numerator(script):
            script.text = " " * text_before(script)[-1:].isdigit() + (script.text or "")
        else:
            script.text, script[:] = raised(text), []


def _is_numerator(sup: Element) -> bool:
    below = sup.getnext()
    return (sup.tail or "").strip() in ("/", "⁄") and below is not None and below.tag == "sub"


def write_icons(root: Element) -> None:
    for drawing in list(root.iter("svg")):
        drawing.set("title", drawing.findtext("title") or "")
        symbols = (name for use in drawing.iter("use") for name in use.values())
        drawing.set("class", " ".join([drawing.get("class", ""), *map(str, symbols)]))
        drawing.text, drawing[:] = None, []
    for cell in root.iter("td", "th"):
        if not (cell.text or "").strip() and not raw_text(cell).strip():
            cell.text = next(filter(None, map(_icon, reversed(list(cell.iter())))), cell.text)
    for icon in list(root.iter("img", "svg", "i")):
        label, is_empty = icon.get("alt", ""), icon.tag != "i" or not raw_text(icon).strip()
        parent = icon.getparent()
        if parent is None or not is_empty or not (icon.tail or "").strip():
            continue
        # A list of features crosses some out, and a sentence may hold a key or an emoji.
        if parent.tag in ("li", "td") and not text_before(icon).strip():
            rewrite(icon, f"{_sign(icon)} ")
        elif len(label) <= 20 and text_before(icon).strip() and not _FILE_NAME.search(label):
            rewrite(icon, f" {label} " if label[:1].isdigit() else label)


def _icon(element: Element) -> str:
    labels = (element.get(name, "").strip() for name in ("alt", "aria-label", "title"))
    label = next(filter(None, labels), "")
    is_link = element.tag == "a" or _FILE_NAME.search(label)
    return "" if is_link else label or _sign(element)


def _sign(icon: Element) -> str:
    """Icon fonts and picture files name their signs alike, and a style may add the sign itself."""
    name = icon.get("class", "") if icon.tag in ("i", "svg", "span") else ""
    if icon.tag == "img" and not icon.get("src", "").startswith("data:"):
        name = icon.get("src", "").rpartition("/")[2].lower()
    style = properties(icon.get("style", ""))
    name += f" {style.get('before-content', '')} {style.get('after-content', '')}".lower()
    return "✓" if _TICK.search(name) else "✗" if _CROSS.search(name) else ""


def write_values(root: Element) -> None:
    for field in list(root.iter("input", "select", "textarea")):
        rewrite(field, f" {(value := _value(field))} ")
        if value.strip(" \n☐"):
            field.set(FILLED, "")


def _value(field: Element) -> str:
    kind = field.get("type", "").lower()
    if field.tag == "select":
        return ", ".join(map(words, field.iterfind(".//option[@selected]")))
    if field.tag == "textarea":
        return field.text or ""
    if kind in ("checkbox", "radio"):
        is_switch = re.search("toggle|tab|menu", f"{field.get('class')} {field.get('name')}")
        return "" if is_switch else "☒" if "checked" in field.attrib else "☐"
    return "" if kind in _WITHOUT_VALUE else field.get("value", "")


def number_lists(root: Element) -> None:
    """Text cites a step or a clause by its number."""
    for element in root.iterfind(f"body//*[@{COUNTED}]"):
        if _has_text(element) or element.tag in ("td", "th"):
            prefix(element, f"{element.get(COUNTED, '').strip()} ")
    for listing in list(root.iter("ol")):
        listing.tag, items = "ul", listing.findall("li")
        step = -1 if "reversed" in listing.attrib else 1
        number = _whole(listing.get("start", ""), len(items) if step < 0 else 1)
        for item in items:
            number = _whole(item.get("value", ""), number)
            if (kind := _numbering(item) or _numbering(listing)) != "none" and _has_text(item):
                prefix(item, f"{in_css_style(number, kind)}. ")
            number += step


def _has_text(item: Element) -> bool:
    return bool((item.text or "").strip() or raw_text(item).strip())


def _whole(written: str, otherwise: int) -> int:
    return int(written) if re.fullmatch(r"\s*-?\d{1,9}\s*", written) else otherwise


def _numbering(element: Element) -> str:
    style = properties(element.get("style", ""))
    named = (style.get("list-style-type") or style.get("list-style", "")).split()
    # A list without markers mostly has its numbers drawn by a counter, or typed.
    if "none" in named or COUNTED in element.attrib:
        return "none"
    named += element.get("class", "").split()
    return next((name for name in named if name in CSS_STYLES), element.get("type", ""))
