"""Works out the numbers that CSS counters put before headings, clauses and captions."""

import re
from collections import defaultdict

from lxml import etree

from engine.sources.readers.html_styles import properties
from engine.sources.readers.html_tree import Element, text_before
from engine.sources.readers.numerals import in_css_style
from engine.text.characters import tidy

COUNTED = "deepthink-counted"
"""The attribute that holds an element's number."""

_CHANGE = re.compile(r"([a-z_][\w-]*)\s*(-?\d{1,9})?")
_PIECE = re.compile(
    r"""(["'])(.*?)\1|counters?\(\s*([\w-]+)[\s,]*(?:(["'])(.*?)\4)?[\s,]*([\w-]*)"""
)
_ESCAPE = re.compile(r"\\([0-9a-fA-F]{1,4}) ?")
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
            _change(counters, style, "", element.getparent())
            _change(counters, style, "before-", element)
            pieces = _PIECE.findall(style.get("before-content", ""))
            names = [piece[2].lower() for piece in pieces if piece[2]]
            if names and all(map(counters.get, names)) and not text_before(element).strip():
                element.set(COUNTED, "".join(_written(counters, *piece) for piece in pieces))


def _change(counters: _Counters, style: dict[str, str], part: str, scope: Element | None) -> None:
    for action in ("reset", "increment", "set"):
        for name, amount in _CHANGE.findall(style.get(f"{part}counter-{action}", "")):
            nested, value = counters[name], int(amount or action == "increment")
            if not nested or (action == "reset" and nested[-1][0] is not scope):
                nested.append((scope, 0))
            nested[-1] = (nested[-1][0], value + nested[-1][1] * (action == "increment"))


def _written(
    counters: _Counters, _: str, text: str, name: str, quote: str, joint: str, kind: str
) -> str:
    if not name:
        return tidy(_ESCAPE.sub(lambda code: chr(int(code[1], 16)), text))
    nested = counters[name.lower()][0 if quote else -1 :]
    return tidy(joint).join(in_css_style(value, kind) for _, value in nested)
