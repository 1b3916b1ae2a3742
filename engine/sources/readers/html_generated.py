"""What a style sheet adds to the text: the numbers of counters, and a figure's sign or unit."""

import re
from collections import defaultdict
from html import unescape

from lxml import etree

from engine.sources.readers.html_styles import properties
from engine.sources.readers.html_tree import Element, prefix, raw_text, text_before
from engine.sources.readers.numerals import in_css_style
from engine.sources.tables.cells import is_figure
from engine.text.characters import tidy

COUNTED = "deepthink-counted"
"""The attribute that holds an element's number."""

_CHANGE = re.compile(r"([a-z_][\w-]*)\s*(-?\d{1,9})?")
_PIECE = re.compile(
    r"""(["'])(.*?)\1|counters?\(\s*([\w-]+)[\s,]*(?:(["'])(.*?)\4)?[\s,]*([\w-]*)"""
)
_ESCAPE = re.compile(r"\\([0-9a-fA-F]{1,6}) ?")
_SIGN = re.compile(r"−|−?[A-Z]{0,3}[$€£¥] ?")
_UNIT = re.compile(r" ?(?:[%‰$€£¥]|[°/]? ?[^\W\d_]{1,9}[²³]?)")
_Counters = defaultdict[str, list[tuple[Element | None, int]]]
"""By name, from the outermost: the element at whose end it closes, and its value."""


def count(root: Element) -> None:
    """Before anything is taken out, since a struck-out clause still uses up its number."""
    if root.xpath("not(body//@style[contains(., 'before-content')])"):
        return
    counters: _Counters = defaultdict(list)
    for event, element in (walk := etree.iterwalk(root, events=("start", "end"))):
        style = properties(element.get("style", ""))
        if event == "end":
            for nested in counters.values():
                nested[:] = [one for one in nested if one[0] is not element]
        elif style.get("display") == "none" or "hidden" in element.attrib or element.tag == "pre":
            walk.skip_subtree()  # the numbers in code are those of its lines
        else:
            _change(counters, element, "")
            _change(counters, element, "before-")
            pieces = _PIECE.findall(style.get("before-content", ""))
            names = [piece[2].lower() for piece in pieces if piece[2]]
            if names and all(map(counters.get, names)) and not text_before(element).strip():
                element.set(COUNTED, "".join(_written(counters, *piece) for piece in pieces))


def _change(counters: _Counters, element: Element, part: str) -> None:
    style, scope = properties(element.get("style", "")), element if part else element.getparent()
    for action in ("reset", "increment", "set"):
        for name, amount in _CHANGE.findall(style.get(f"{part}counter-{action}", "")):
            nested, value = counters[name], int(amount or action == "increment")
            if not nested or (action == "reset" and nested[-1][0] is not scope):
                # Later siblings take a new counter over only where their parent has none.
                nested.append((element if nested else scope, 0))
            nested[-1] = (nested[-1][0], value + nested[-1][1] * (action == "increment"))


def _written(
    counters: _Counters, _: str, text: str, name: str, quote: str, joint: str, kind: str
) -> str:
    if not name:
        return _unescaped(text)
    nested = counters[name.lower()][0 if quote else -1 :]
    return _unescaped(joint).join(in_css_style(value, kind) for _, value in nested)


def write_signs(root: Element) -> None:
    """A class may add the minus, the currency or the unit."""
    for element in root.findall("body//*[@style]"):
        style = properties(element.get("style", ""))
        sign, unit = (_quoted(style.get(f"{side}-content", "")) for side in ("before", "after"))
        if (sign or unit) and is_figure(raw_text(element).strip()):
            # Elsewhere, a hyphen is a bullet.
            if _SIGN.fullmatch(sign) or (sign == "-" and element.tag == "td"):
                prefix(element, sign)
            if _UNIT.fullmatch(unit):
                etree.SubElement(element, "span").text = unit


def _quoted(content: str) -> str:
    return _unescaped(content[1:-1]) if content.startswith(("'", '"')) else ""


def _unescaped(text: str) -> str:
    return tidy(_ESCAPE.sub(lambda code: unescape(f"&#x{code[1]};"), text))
