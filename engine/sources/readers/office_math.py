"""A formula of Word or PowerPoint (OMML) as one line of text, such as (a+b)/c or x^2."""

import re
import unicodedata
from typing import Any

from engine.sources.readers.office import local_name
from engine.text.sentences import one_line

_MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_WITHDRAWN = ("del", "moveFrom")
_SINGLE = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+|\W")
_SIGNED = re.compile(r"[-+−]\d+(?:\.\d+)?")
_MATH_LETTER = re.compile("[\U0001d400-\U0001d7ff\u210e]")
_APPLIED = re.compile(r"\u2061(?=\w)")  # as between "sin" and "x"
_INVISIBLE_OPERATOR = re.compile("[\u2061-\u2064]")
# These end in a part that the next letter or digit would seem to belong to.
_OPEN_ENDED = ("f", "func", "limLow", "limUpp", "nary", "rad", "sSub", "sSubSup", "sSup")


def formula(element: Any) -> str:
    """Of an `m:oMath` or `m:oMathPara` element."""
    text = _INVISIBLE_OPERATOR.sub("", _APPLIED.sub(" ", _written(element)))
    # PowerPoint stores an italic x as a character of its own, which no search for "x" finds.
    return one_line(_MATH_LETTER.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text))


def _written(element: Any) -> str:
    name = local_name(element)

    def part(child: str) -> str:
        return "".join(_parts(element, child))

    scripts = _script("_", part("sub")) + _script("^", part("sup"))
    match name:
        case "t":
            return str(element.text or "")
        case "f" if _setting(element, "type") == "noBar":
            return f"{part('num')}; {part('den')}"
        case "f":
            return f"{_grouped(part('num'))}/{_divisor(part('den'))}"
        case "sSub" | "sSup" | "sSubSup":
            return _base(element, part("e")) + scripts
        case "sPre":
            return f" {scripts} {part('e')}"
        case "rad" if degree := part("deg"):
            return f"{_grouped(part('e'))}^(1/{_grouped(degree)})"
        case "rad":
            return f"√{_grouped(part('e'))}"
        case "nary":
            return f"{_setting(element, 'chr', '∫')}{scripts} {part('e')}"
        case "limLow" | "limUpp":
            return part("e") + _script("_" if name == "limLow" else "^", part("lim"))
        case "func":
            argument = part("e")
            return part("fName") + (argument if _is_bracketed(argument) else f"({argument})")
        case "d":
            inside = _setting(element, "sepChr", "|").join(_parts(element, "e"))
            return _setting(element, "begChr", "(") + inside + _setting(element, "endChr", ")")
        case "m":
            return "; ".join(", ".join(_parts(row, "e")) for row in element.findall(f"{_MATH}mr"))
        case "eqArr":  # "&" only marks where the lines align
            return "; ".join(_parts(element, "e")).replace("&", "")
        case "oMathPara":
            return "; ".join(_parts(element, "oMath"))
        case "acc":
            return _grouped(part("e")) + _setting(element, "chr", "\u0302")
        case "bar":
            return _grouped(part("e")) + ("\u0305" if _setting(element, "pos") == "top" else "")
        case "phant" if _setting(element, "show") in ("0", "off", "false"):
            return ""
    return "" if name in _WITHDRAWN or name.endswith("Pr") else _in_a_row(element)


def _parts(element: Any, name: str) -> list[str]:
    return [_written(child).strip() for child in element.findall(_MATH + name)]


def _setting(element: Any, name: str, default: str = "") -> str:
    found = element.find(f"{element.tag}Pr/{_MATH}{name}")
    return default if found is None else str(found.get(f"{_MATH}val", default))


def _in_a_row(element: Any) -> str:
    """Run together, 1 and the fraction 1/2 would read as 11/2, and x^2 times 3 as x^23."""
    pieces = [(local_name(child), text) for child in element if (text := _written(child))]
    line = before = ""
    for place, (name, text) in enumerate(pieces):
        following = pieces[place + 1][1] if place + 1 < len(pieces) else ""
        if name == "f" and (following[:1].isalnum() or line.endswith(("/", "÷"))):
            text = f"({text})"
        elif (line[-1:].isalnum() and text[0].isalnum()) and (
            before in _OPEN_ENDED or name in ("f", "func", "rad")
        ):
            text = f" {text}"
        line, before = line + text, name
    return line


def _base(element: Any, text: str) -> str:
    is_fraction = element.find(f"{_MATH}e/{_MATH}f") is not None
    return _grouped(text) if is_fraction or re.search(r".[-+−]", text) else text


def _script(sign: str, text: str) -> str:
    if not text or text in ("′", "″", "'", "°", "∘"):
        return text.replace("∘", "°")
    return sign + (text.replace("−", "-") if _SIGNED.fullmatch(text) else _grouped(text))


def _divisor(text: str) -> str:
    """Two or three letters are a product, and 1/ab would read as b/a."""
    return f"({text})" if text.isalpha() and len(text) in (2, 3) else _grouped(text)


def _grouped(text: str) -> str:
    return text if _SINGLE.fullmatch(text) or _is_bracketed(text) else f"({text})"


def _is_bracketed(text: str) -> bool:
    """Whether one pair of brackets holds it all, unlike in (a+b)(c+d)."""
    depth = 0
    for place, character in enumerate(text, 1):
        depth += (character in "([{") - (character in ")]}")
        if depth <= 0:
            return place == len(text) > 1
    return False
