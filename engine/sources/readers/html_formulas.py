"""Writes each formula of a page once, as a line of text, whatever typeset it."""

import re
import unicodedata

from lxml import etree

from engine.sources.readers.html_tree import Element, Names, raw_text, rewrite, text_before
from engine.sources.readers.mathml import formula

# Each of these holds one formula twice: as MathML, and drawn for the eye.
_TYPESET = ("katex", "mwe-math-element")
_DRAWN_BY_MATHJAX_2 = ("mathjax", "mathjax_preview", "mathjax_svg", "mathjax_chtml")
_MATHML = re.compile(r"m(?:ath|frac|su[bp]|subsup|sqrt|root|[ino]|text)")
_DRAWN_LETTER = re.compile(r"mjx-c([0-9A-F]{2,5})\b")


def write_formulas(root: Element, names: Names) -> None:
    _write_mathjax_2(root, names)
    for drawn in [*names.having(*_TYPESET), *root.iter("mjx-container")]:
        if (math := drawn.find(".//math")) is not None:
            _write(drawn, formula(math))
        elif drawn.tag == "mjx-container":
            _write(drawn, formula(_undrawn(drawn, etree.Element("math"))))
        else:
            _write_katex(drawn)
    for math in list(root.iter("math", "m:math", "mml:math")):
        _write(math, formula(math))
    for picture in names.having("math", "tex", "latex"):
        if picture.tag == "img":
            _write(picture, picture.get("alt", ""))


def _write(element: Element, text: str) -> None:
    follows_digit = text[:1].isdigit() and text_before(element)[-1:].isdigit()
    gap = " " * (element.get("display") in ("block", "true"))
    rewrite(element, (" " if follows_digit else gap) + text + gap)


def _write_mathjax_2(root: Element, names: Names) -> None:
    """It leaves the TeX in a script, after what it has drawn, if it has run at all."""
    sources = [one for one in root.iter("script") if one.get("type", "").startswith("math/tex")]
    written = set()
    for drawn in names.having(*_DRAWN_BY_MATHJAX_2):
        if (math := drawn.find(".//math")) is not None and drawn.tag != "mjx-container":
            written.add(drawn.get("id", "").removesuffix("-Frame"))
            _write(drawn, formula(math))
        elif sources and drawn.tag != "mjx-container":
            rewrite(drawn)
    for source in sources:
        _write(source, "" if source.get("id") in written else source.text or "")


def _undrawn(drawn: Element, math: Element) -> Element:
    """MathJax 3 draws with elements that are named after the MathML, and with letters' codes."""
    waiting = [(part, math) for part in reversed(drawn)]
    while waiting:
        part, parent = waiting.pop()
        name = part.get("data-mml-node") or str(part.tag).removeprefix("mjx-")
        if _MATHML.fullmatch(name) or name.lower() in ("mrow", "texatom", "num", "den", "script"):
            parent = etree.SubElement(parent, name)
        letter = _DRAWN_LETTER.search(f"{part.get('class')} mjx-c{part.get('data-c')}")
        if letter and name != "surd" and chr(code := int(letter[1], 16)).isprintable():
            plain = unicodedata.normalize("NFKC", chr(code))  # an italic x is an x
            parent.text = (parent.text or "") + plain
        waiting += [(inner, parent) for inner in reversed(part)]
    return math


def _write_katex(drawn: Element) -> None:
    """Without MathML. KaTeX stacks from the bottom up, so a denominator comes first."""
    for part in reversed(list(drawn.iter("span"))):
        stack = part.find(".//span[@class='vlist']")
        if stack is not None and part.get("class") in ("mfrac", "msupsub"):
            levels = [text for level in reversed(stack) if (text := raw_text(level).strip())]
            levels = [text if text.isalnum() else f"({text})" for text in levels]
            is_lowered = (
                len(levels) == 1 and part.find("span[@class='vlist-t vlist-t2']") is not None
            )
            script = ("_" if is_lowered else "^") + "_".join(levels)
            _write(part, "/".join(levels) if part.get("class") == "mfrac" else script)
