"""A MathML formula as one line of text, such as `1/4` or `x^2`."""

import re
from collections.abc import Iterable

from lxml import etree

from engine.sources.marks import raised
from engine.text.sentences import one_line

_NOT_SHOWN = {"annotation", "annotation-xml", "mphantom", "none"}
_SIMPLE = re.compile(r"[-−]?(?:\d[\d.,]*|[^\W\d]+)(?:[_^]\w+)*|\([^()]*\)|.?")
_TO_OPERATORS = str.maketrans({"\u2061": " ", "\u2062": "", "\u2063": ",", "\u2064": " "})
_DEEPEST = 100


def formula(math: etree._Element) -> str:
    """Its tags may have a namespace, a prefix or neither."""
    return one_line(_linear(math, 0).translate(_TO_OPERATORS)) or math.get("alttext", "")


def _linear(element: etree._Element, depth: int) -> str:
    name = _name(element)
    if name in _NOT_SHOWN:
        return ""
    if name == "mspace":
        return " "
    children = list(element.iterchildren(etree.Element))
    if not children or depth > _DEEPEST:
        text = "".join(map(str, element.itertext()))
        return text if name == "mtext" else text.strip()
    parts = [_linear(child, depth + 1) for child in children]
    match name, parts:
        case "mfrac", [above, below] if re.fullmatch(r"0[a-z]*", element.get("linethickness", "")):
            return f"{above} choose {below}"
        case "mfrac", [above, below]:
            return f"{_grouped(above)}/{_grouped(below)}"
        case "msup" | "mover", [base, above]:
            return _base(base, children[0]) + _above(above)
        case "msub" | "munder", [base, below]:
            return _base(base, children[0]) + _below(below)
        case "msubsup" | "munderover", [base, below, above]:
            return _base(base, children[0]) + _below(below) + _above(above)
        case "mmultiscripts", [base, *scripts]:
            names = [*map(_name, children[1:]), "mprescripts"]
            split = names.index("mprescripts")
            return _row([_scripts(scripts[split + 1 :]), base + _scripts(scripts[:split])])
        case "msqrt", _:
            return f"√{_grouped(_row(parts))}"
        case "mroot", [base, degree]:
            return f"{_grouped(base)}^(1/{_grouped(degree)})"
        case "mfenced", _:
            inside = (element.get("separators", ",").strip()[:1] + " ").join(parts)
            return element.get("open", "(") + inside + element.get("close", ")")
        case "mtable", _:
            return "; ".join(parts)
        case "mtr" | "mlabeledtr", _:
            return " ".join(parts)
        case "semantics" | "maction", [shown, *_]:
            return shown
        case "menclose", _ if "strike" in element.get("notation", ""):
            return ""
    return _row(parts)


def _name(element: etree._Element) -> str:
    return re.split("[}:]", str(element.tag))[-1]


def _row(parts: Iterable[str]) -> str:
    """With a space where two would run together: 2 and 1/4 are not 21/4, nor x^2 and y x^2y."""
    text = last = ""
    for part in filter(None, parts):
        ends_open = re.search(r"[/^_√][-−]?[\w.]+$", last)
        starts_fraction = re.match(r"[\w.^]+/", part)
        if last[-1:].isalnum() and part[0].isalnum() and (ends_open or starts_fraction):
            text += " "
        text, last = text + part, part
    return text


def _grouped(text: str) -> str:
    return text.strip() if _SIMPLE.fullmatch(text.strip()) else f"({text.strip()})"


def _base(text: str, element: etree._Element) -> str:
    return _grouped(text) if _name(element) in ("mfrac", "msup") or "+" in text[1:] else text


def _above(text: str) -> str:
    return raised(text.strip())


def _below(text: str) -> str:
    return f"_{_grouped(text)}" if any(map(str.isalnum, text)) else text


def _scripts(pairs: list[str]) -> str:
    return "".join((_above if n % 2 else _below)(text) for n, text in enumerate(pairs))
