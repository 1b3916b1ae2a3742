"""The paragraphs of a text box in PowerPoint, as they are shown."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from engine.sources.document import Paragraph
from engine.sources.readers.numerals import numeral, tick
from engine.sources.readers.office import local_name
from engine.sources.readers.office_math import formula
from engine.sources.readers.office_runs import Run, apart, in_one_line, joined
from engine.sources.readers.symbol_fonts import in_unicode

_USUAL_SIZE = 1800  # hundredths of a point
_INSERTED = re.compile("([\uf020-\uf0ff]+)")
_NUMERALS = {
    "alphaLc": "lowerLetter",
    "alphaUc": "upperLetter",
    "romanLc": "lowerRoman",
    "romanUc": "upperRoman",
    "circleNum": "decimalEnclosedCircle",
    "ea1": "chineseCounting",
}
_PUNCTUATION = {"ParenBoth": "({})", "ParenR": "{})", "Period": "{}."}
_BULLETS = ("buNone", "buAutoNum", "buChar", "buBlip")


def type_size(body: Any) -> float:
    sizes = (run.find("{*}rPr[@sz]") for run in body.iter("{*}r"))
    stated = (_USUAL_SIZE if one is None else float(one.get("sz")) for one in sizes)
    return max(stated, default=0) / 100


def text_in(body: Any) -> str:
    return in_one_line("\n".join(paragraph.text for paragraph in paragraphs_in(body)))


def paragraphs_in(body: Any, styles: Sequence[Any] = ()) -> list[Paragraph]:
    """`styles` are the list styles that it inherits, from the nearest."""
    paragraphs = []
    counts: dict[int, tuple[Any, int]] = {}
    for element in body.iterfind("{*}p"):
        if not (element.find(".//{*}oMath") is not None or "".join(element.itertext()).strip()):
            continue  # it has no number either
        own = element.findall("{*}pPr")
        depth = int(own[0].get("lvl", 0)) if own else 0
        inherited = (one for style in styles for one in style.iterfind(f"{{*}}lvl{depth + 1}pPr"))
        formats = [*own, *inherited]
        bullet = next((x for one in formats for x in one if local_name(x) in _BULLETS), None)
        label = _number(bullet, depth, counts) or _tick(bullet)
        defaults = [one for style in formats[len(own) :] for one in style.iterfind("{*}defRPr")]
        if text := in_one_line(joined(_runs(element, defaults))):
            in_list = depth > 0 or (bullet is not None and local_name(bullet) != "buNone")
            paragraphs.append(Paragraph(f"{label} {text}".strip(), in_list=in_list))
    return paragraphs


def _number(bullet: Any, depth: int, counts: dict[int, tuple[Any, int]]) -> str:
    """Counting goes on past deeper paragraphs, and starts anew after any other."""
    before, count = counts.get(depth, (None, 0))
    for level in [level for level in counts if level >= depth]:
        del counts[level]
    if bullet is None or local_name(bullet) != "buAutoNum":
        return ""
    scheme, start = bullet.get("type", ""), int(bullet.get("startAt", 1))
    count = count + 1 if before == (scheme, start) else start
    counts[depth] = ((scheme, start), count)
    style = next((name for key, name in _NUMERALS.items() if scheme.startswith(key)), "decimal")
    pattern = next((form for key, form in _PUNCTUATION.items() if scheme.endswith(key)), "{}")
    return pattern.format(numeral(count, style))


def _tick(bullet: Any) -> str:
    if bullet is None:
        return ""
    return tick(bullet.get("char", ""), _font([bullet.getparent()], "buFont"))


def _font(formats: list[Any], kind: str) -> str:
    fonts = (font for one in formats for font in one.iterfind(f"{{*}}{kind}"))
    return next((font.get("typeface", "") for font in fonts), "")


def _runs(holder: Any, defaults: list[Any]) -> Iterator[Run]:
    for element in holder:
        match local_name(element):
            case "br":
                yield Run("\n")
            case "r" | "fld":
                yield _run(element.findtext("{*}t", ""), [*element.findall("{*}rPr"), *defaults])
            case "AlternateContent":
                yield from _runs(element[0], defaults)
            case "m":
                yield from _runs(element, defaults)
            case "oMath" | "oMathPara":
                yield Run(apart(formula(element)))


def _run(text: str, formats: list[Any]) -> Run:
    settings = {name: value for one in reversed(formats) for name, value in one.items()}
    if settings.get("strike", "noStrike") != "noStrike":
        return Run("")
    # An inserted symbol has a font of its own, which leaves the letters beside it as they are.
    usual = _font(formats, "latin")
    fonts = (usual, _font(formats, "sym") or usual)
    shown = (in_unicode(one, fonts[n % 2]) for n, one in enumerate(_INSERTED.split(text)))
    height = float(settings.get("baseline", "0").rstrip("%"))
    return Run("".join(shown), (height > 0) - (height < 0))
