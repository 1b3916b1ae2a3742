"""The text of a Word paragraph, as it reads with tracked changes accepted."""

import re
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from engine.sources.readers.colours import blends
from engine.sources.readers.office import RELATION_ID, Relation, is_on, local_name
from engine.sources.readers.office_math import formula
from engine.sources.readers.office_runs import SHIFTS, Run, apart, joined
from engine.sources.readers.symbol_fonts import in_unicode
from engine.sources.readers.word_styles import Format, Styles, W, is_filled, number, value

_CHARACTERS = {"br": "\n", "cr": "\n", "ptab": "\t", "tab": "\t", "noBreakHyphen": "-"}
_WITHDRAWN = ("strike", "dstrike", "vanish")
# Half points. Files made from PDFs move ordinary text by one or two.
_LEAST_SHIFT = 3
_PRIVATE = re.compile("[\ue000-\uf8ff]")
_DEEPEST_FIELD = 20  # Word's own limit
_LINK = re.compile(r'\s*HYPERLINK +"([^"]+)"')
_SYMBOL = re.compile(r'\s*SYMBOL +(0x[\dA-Fa-f]{1,4}|[1-9]\d{0,4})\b(?:.*\\f +"([^"]+)")?')
_LISTING = re.compile(r"\s*(?:TOC|INDEX|TOA)\b", re.IGNORECASE)
# Chinese Word sets a reading above its characters, or a circle around them, with such a field.
_OVERLAID = re.compile(r"\s*EQ\b.*\\o\\a\w\(.*,([^,()]*)\)", re.IGNORECASE)
_FRACTION = re.compile(r"\s*EQ +\\f\((\w+)[,;](\w+)\)\s*", re.IGNORECASE)


class Piece(NamedTuple):
    text: str
    format: Format
    is_entry: bool = False
    """Whether it is in a table of contents or an index, or links to a place in the file."""


class Note(NamedTuple):
    """The mark of a footnote or an endnote."""

    kind: str
    id: str


class Link(NamedTuple):
    """It follows the words that it is on."""

    address: str


Inline = Piece | Note | Link
Spelling = Callable[[Note | Link], str]


@dataclass
class _Field:
    start: Any
    code: str = ""
    has_result: bool = False


class RunReader:
    """Reads the paragraphs of one part in their order, as a field may run over several."""

    def __init__(
        self,
        styles: Styles,
        relations: Mapping[str, Relation],
        unread: Counter[str],
        has_backdrop: bool,
    ) -> None:
        self._has_backdrop = has_backdrop
        self._is_shaded = cache(styles.is_shaded)
        self._styles, self._relations, self._unread = styles, relations, unread
        self._fields: deque[_Field] = deque(maxlen=_DEEPEST_FIELD)
        self.boxes: list[Any] = []
        """The text boxes and diagrams that were met, for the caller to take."""

    def paragraph(self, element: Any, format: Format) -> list[Inline]:
        inlines = list(self._read(element, format))
        for field in self._fields:  # one that never ends would hide the rest of the file
            field.has_result = True
        return inlines

    def _read(self, element: Any, paragraph: Format) -> Iterator[Inline]:
        for child in shown_children(element):
            name = local_name(child)
            if name == "r":
                format = self._styles.of_run(child.find(f"{W}rPr"), paragraph)
                if self._is_white_on_white(child, format, paragraph):
                    self._unread["white-on-white passage"] += 1
                    yield Piece(" ", format)
                    format = {**format, "vanish": "1"}
                yield from self._run(child, format)
            elif name in ("oMath", "oMathPara"):
                yield Piece(apart(formula(child)), {})
            elif (box := child.find(f"{W}sdtPr/{{*}}checkbox")) is not None:
                is_ticked = any(is_on(v) for one in box.iter("{*}checked") for v in one.values())
                yield Piece("☒" if is_ticked else "☐", {})
            elif name == "fldSimple":
                yield from self._read(child, paragraph)
                field = _Field(child, child.get(f"{W}instr", ""), has_result=len(child) > 0)
                yield from self._ended(field, paragraph)
            else:
                yield from self._read(child, paragraph)
                if name == "hyperlink" and child.get(RELATION_ID) in self._relations:
                    yield Link(self._relations[child.get(RELATION_ID)].target)

    def _is_white_on_white(self, run: Any, format: Format, paragraph: Format) -> bool:
        if self._has_backdrop or not blends(f"#{format.get('color')}"):
            return False
        return bool(run.findtext(f"{W}t", "").strip()) and not (
            is_filled(format)
            or is_filled(paragraph)
            or format.get("highlight", "none") not in ("none", "white")
            or next(run.iterancestors(f"{W}txbxContent"), None) is not None
            or any(map(self._is_shaded, run.iterancestors(f"{W}tbl")))
        )

    def _run(self, run: Any, format: Format) -> Iterator[Inline]:
        is_withdrawn = any(is_on(format.get(name)) for name in _WITHDRAWN)
        is_prompt = "placeholder text" in self._styles.names(format.get("rStyle", ""))
        for child in shown_children(run):
            name = local_name(child)
            if name == "fldChar":
                shown = list(self._field_mark(child, format))
                yield from () if is_withdrawn else shown
            elif name == "instrText" and self._fields:
                self._fields[-1].code += child.text or ""
            elif is_withdrawn or is_prompt or not all(field.has_result for field in self._fields):
                continue
            elif name in ("footnoteReference", "endnoteReference"):
                yield Note(name.removesuffix("Reference"), child.get(f"{W}id"))
                return  # anything after it in the run is the note's own mark, such as "*"
            elif name == "ruby":
                yield from self._read(child.find(f"{W}rubyBase"), format)
            elif text := self._text(child, name, format):
                is_listed = any(_LISTING.match(field.code) for field in self._fields)
                link = run.getparent()
                is_linked = f"{W}anchor" in link.attrib and RELATION_ID not in link.attrib
                yield Piece(text, format, is_listed or is_linked)

    def _text(self, element: Any, name: str, format: Format) -> str:
        font = format.get("rFonts.ascii", "")
        if name == "t":
            text = in_unicode(element.text or "", font)
            # Characters beyond ASCII have a font of their own.
            other = format.get("rFonts.hAnsi", "")
            return _PRIVATE.sub(lambda sign: in_unicode(sign[0], other), text)
        if name == "sym":
            return _symbol(int(element.get(f"{W}char", "0"), 16), element.get(f"{W}font", font))
        return _CHARACTERS.get(name) or "".join(self._drawing(element))

    def _drawing(self, element: Any) -> Iterator[str]:
        """Yields what stands in the line itself."""
        name = local_name(element)
        if name in ("txbxContent", "relIds"):
            self.boxes.append(element)
        elif name == "textpath":
            yield f" {element.get('string', '')} "
        elif name == "OLEObject" and element.get("ProgID", "").startswith("Equation"):
            self._unread["formula in an old format"] += 1
            yield "[formula]"
        elif name in ("OLEObject", "chart"):
            self._unread["chart" if name == "chart" else "embedded file"] += 1
        elif not any(is_on(one.get("hidden")) for one in element.iterchildren("{*}docPr")):
            for child in shown_children(element):
                yield from self._drawing(child)

    def _field_mark(self, mark: Any, format: Format) -> Iterator[Inline]:
        kind = mark.get(f"{W}fldCharType")
        if kind == "begin":
            self._fields.append(_Field(mark))
        elif kind == "separate" and self._fields:
            field = self._fields[-1]
            # The choice in a form's box or list is in its settings, whatever text follows.
            field.has_result = _chosen(field.start) is None
        elif self._fields:
            yield from self._ended(self._fields.pop(), format)

    def _ended(self, field: _Field, format: Format) -> Iterator[Inline]:
        """What a field shows besides its stored result."""
        if link := _LINK.match(field.code):
            yield Link(link[1])
        elif not field.has_result:
            yield Piece(_chosen(field.start) or self._computed(field.code), format)

    def _computed(self, code: str) -> str:
        if symbol := _SYMBOL.match(code):
            return _symbol(int(symbol[1], 0), symbol[2] or "")
        if overlaid := _OVERLAID.match(code):
            return overlaid[1]
        if fraction := _FRACTION.fullmatch(code):
            return f" {fraction[1]}/{fraction[2]}"
        if code.upper().split()[:1] == ["EQ"]:
            self._unread["formula in an old format"] += 1
            return "[formula]"
        return ""


def shown_children(element: Any) -> Iterator[Any]:
    """Without settings, deleted text, a form's prompts, and the copy made for old programs."""
    for child in () if element is None else element:
        name = local_name(child)
        if name == "AlternateContent":
            choices = (one for one in child if len(one) and one.find("{*}symEx") is None)
            yield from shown_children(next(choices, None))
        elif name not in ("del", "moveFrom") and not name.endswith("Pr") and not _is_prompt(child):
            yield child


def _is_prompt(element: Any) -> bool:
    """Such as "Click to enter a date", in a content control that was left empty."""
    return bool(element.tag == f"{W}sdt") and is_on(value(element, "sdtPr/showingPlcHdr"))


def _chosen(field: Any) -> str | None:
    if (box := field.find(f"{W}ffData/{W}checkBox")) is not None:
        return "☒" if is_on(value(box, "checked", value(box, "default"))) else "☐"
    if (choices := field.find(f"{W}ffData/{W}ddList")) is not None:
        entries = dict(enumerate(one.get(f"{W}val") for one in choices.iter(f"{W}listEntry")))
        return str(entries.get(number(value(choices, "result", value(choices, "default"))), ""))
    return None


def _symbol(code: int, font: str) -> str:
    return _PRIVATE.sub("\ufffd", in_unicode(chr(code), font))


def usual(inlines: list[Inline], name: str) -> str:
    """The setting that most of the letters have."""
    letters: Counter[str] = Counter()
    for one in inlines:
        if isinstance(one, Piece):
            letters[one.format.get(name, "")] += len(one.text.strip())
    return max(letters, key=letters.__getitem__, default="")


def unspelled(_: Note | Link) -> str:
    return ""


def text_of(inlines: list[Inline], spell: Spelling) -> str:
    """With its tabs and line ends."""
    positions = [number(one.format.get("position")) for one in inlines if isinstance(one, Piece)]
    # A paragraph may be moved as a whole, as beside a picture.
    baseline = min(positions, key=abs, default=0)
    return joined(
        Run(one.text, _shift(one.format, baseline)) if isinstance(one, Piece) else Run(spell(one))
        for one in inlines
    )


def _shift(format: Format, baseline: int) -> int:
    moved = number(format.get("position")) - baseline
    by_position = (moved >= _LEAST_SHIFT) - (moved <= -_LEAST_SHIFT)
    return SHIFTS.get(format.get("vertAlign", ""), by_position)
