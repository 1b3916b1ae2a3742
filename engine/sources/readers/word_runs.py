"""The text of a Word paragraph, as it reads with tracked changes accepted."""

from typing import Any

from docx.oxml.ns import nsmap, qn
from lxml import etree

from engine.text.characters import tidy
from engine.text.sentences import one_line

_ON = "[not(@w:val='0' or @w:val='false')]"
# A text box comes twice, the second time as a fallback for old programs.
_PIECES: Any = etree.XPath(
    f"(.//w:p | .//m:oMath | .//w:r[not(w:rPr/w:strike{_ON} or w:rPr/w:dstrike{_ON}"
    f" or w:rPr/w:vanish{_ON} or ancestor::m:oMath)]/*)"
    "[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::*[local-name()='Fallback'])]",
    namespaces=nsmap,
)
_RAISED = etree.XPath("../w:rPr/w:vertAlign[@w:val='superscript']", namespaces=nsmap)
_STRUCTURE = etree.XPath("m:*[not(self::m:r)]", namespaces=nsmap)
_MARKS = {
    **dict.fromkeys(map(qn, ("w:br", "w:cr", "w:p", "w:ptab", "w:tab")), " "),
    qn("w:noBreakHyphen"): "-",
}
# By their places in the Symbol font. Left out, a sign would turn 5 µm into 5 m.
_SYMBOLS = dict(zip("2D 61 62 6D A3 B0 B1 B3 B4 BB".split(), "−αβµ≤°±≥×≈", strict=True))  # noqa: SIM905
_TEXT, _SYMBOL, _FORMULA = qn("w:t"), qn("w:sym"), qn("m:oMath")


def text_of(element: Any) -> str:
    """Of a paragraph, or of anything that holds some."""
    return one_line(tidy("".join(map(_written, _PIECES(element)))))


def _written(piece: Any) -> str:
    if piece.tag == _TEXT:
        text = piece.text or ""
        return "^" * bool(text.lstrip("-−").isdigit() and _RAISED(piece)) + text
    if piece.tag == _SYMBOL:
        known = _SYMBOLS if piece.get(qn("w:font")) == "Symbol" else {}
        return known.get(piece.get(qn("w:char"), "")[-2:].upper(), "\ufffd")
    if piece.tag == _FORMULA:  # run together, a fraction's parts would make another number
        letters = (part.text or "" for part in piece.iter(qn("m:t")))
        return "[formula]" if _STRUCTURE(piece) else "".join(letters)
    return _MARKS.get(piece.tag, "")
