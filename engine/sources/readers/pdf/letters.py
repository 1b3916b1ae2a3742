"""Asks PDFium for a page's letters, and gathers them into runs of one type without spaces."""

import ctypes
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from engine.sources.readers.hyphens import INSERTED_HYPHEN
from engine.sources.readers.pdf.drawing import shade_of
from engine.sources.readers.pdf.values import Box

LEADER = re.compile(r"[.·_=-]{4,}|…{3,}|[.·](?: [.·]){3,}")
ACCENTS = dict(zip("¨´ˆ˜ˇ˚¸", "\u0308\u0301\u0302\u0303\u030c\u030a\u0327", strict=True))

_TOKEN = re.compile(rf"{LEADER.pattern}|(?:(?!{LEADER.pattern})[^ \t\r\n\xa0\u2000-\u200a\u3000])+")
_BOLD = re.compile(r"bold|black|heavy|demi|-medi$|cmbx|sfbx|cmb10|[-.]bd?\b|simhei", re.IGNORECASE)
_MONOSPACED = re.compile(
    r"mono(?!type)|courier|consol|menlo|monaco|typewriter|(?<!uni)code|(?:cm|sf|tx|ec)(?:sl|i)?tt|monl",
    re.IGNORECASE,
)
_SUFFIX = re.compile(r"\d[a-z]+$")
_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)
_SKEW = 5  # degrees


class Direction(NamedTuple):
    """The way in which text runs on the page."""

    degrees: int = 0
    is_mirrored: bool = False


class Font(NamedTuple):
    name: str
    is_bold: bool
    is_monospaced: bool
    is_embedded: bool


class Style(NamedTuple):
    """That of one of the page's text objects."""

    handle: Any
    font: Font
    size: float
    direction: Direction
    shade: int | None
    is_invisible: bool


@dataclass(slots=True)
class Run:
    text: str
    box: Box
    origin: tuple[float, float]
    style: Style
    index: int
    follows_space: bool
    is_unmapped: bool
    """Whether its font does not say which characters it draws."""
    shift: int = 0
    """1 or -1 for the raised or lowered figures that some fonts have in their full size."""
    is_shaded: bool = False
    """Whether it stands on a coloured ground."""


class Letters:
    def __init__(self, page: pypdfium2.PdfTextPage) -> None:
        self._page = page.raw
        self._styles: dict[bytes, Style] = {}
        self._fonts: dict[bytes, Font] = {}
        self._rect, self._matrix = raw.FS_RECTF(), raw.FS_MATRIX()
        self._numbers = [ctypes.c_double() for _ in range(4)]
        count = page.count_chars()
        self._text: str = page.get_text_range()
        if len(self._text) != count:  # offsets must be PDFium's own
            codes = (raw.FPDFText_GetUnicode(self._page, n) for n in range(count))
            self._text = "".join(chr(code % 0x110000) for code in codes)

    def runs(self) -> Iterator[Run]:
        for token in _TOKEN.finditer(self._text):
            start, end = token.span()
            style = self._style(start)
            # Asking for every letter of a plain word would take several times as long.
            is_plain = token[0].isascii() and token[0].isprintable()
            is_plain = is_plain and not any(map(str.isdigit, token[0]))
            if style and is_plain and self._style(end - 1) is style:
                box = _united(self._box(start), self._box(end - 1))
                if max(box.right - box.left, box.bottom - box.top) < 1.5 * style.size * len(
                    token[0]
                ):
                    yield self._run(start, end, box, style)
                    continue
            yield from self._parted(start, end)

    def _parted(self, start: int, end: int) -> Iterator[Run]:
        """PDFium may run cells together, and give 890 above 7 as 8907."""
        run, before = None, Box(0, 0, 0, 0)
        for index in range(start, end):
            if not (style := self._style(index)):
                continue
            box, (letter, shift) = self._box(index), self._shaped(index, style)
            if run and letter in ACCENTS and before.left < box.middle[0] < before.right:
                run.text += ACCENTS[letter]
                continue
            if run and run.style is style and run.shift == shift and _are_near(run, box):
                # PDFium turns Arabic round letter by letter, and so also within a ligature.
                at = len(run.text) - (box == before and "\u0590" < letter < "\u0900")
                run.text, run.box = run.text[:at] + letter + run.text[at:], _united(run.box, box)
            else:
                if run:
                    yield run
                run = self._run(index, index + 1, box, style)
                run.text, run.shift = letter, shift
            before = box
        if run:
            yield run

    def _run(self, start: int, end: int, box: Box, style: Style) -> Run:
        is_unmapped = raw.FPDFText_HasUnicodeMapError(self._page, start) == 1
        follows_space = (
            self._text[start - 1 : start] not in ("\n", "") and self._text[start - 1].isspace()
        )
        text = self._text[start:end]
        return Run(text, box, self._origin(start), style, start, follows_space, is_unmapped)

    def _box(self, index: int) -> Box:
        raw.FPDFText_GetLooseCharBox(self._page, index, rect := self._rect)
        return Box(rect.left, rect.bottom, rect.right, rect.top)

    def _origin(self, index: int) -> tuple[float, float]:
        x, y = self._numbers[:2]
        raw.FPDFText_GetCharOrigin(self._page, index, x, y)
        return x.value, y.value

    def _shaped(self, index: int, style: Style) -> tuple[str, int]:
        """The letter, and whether its shape is raised or lowered."""
        letter = self._text[index]
        if letter in "\x02\ufffe" and _is_soft_hyphen(style.handle):
            return INSERTED_HYPHEN, 0
        is_suffix = _SUFFIX.search(self._text, max(index - 3, 0), index + 1)
        is_figure = is_suffix or letter in "0123456789+-−–"
        if not is_figure or any(style.direction) or style.is_invisible:
            return letter, 0
        raw.FPDFText_GetCharBox(self._page, index, *self._numbers)
        bottom, top = self._numbers[2].value, self._numbers[3].value
        if not 0 < top - bottom < 0.52 * style.size or not style.font.is_embedded:
            return letter, 0
        height, rise = (top - bottom) / style.size, (bottom - self._origin(index)[1]) / style.size
        if is_suffix:
            return letter, int(rise > 0.2)
        if letter.isdigit() and height > 0.12:
            return letter, 1 if rise > 0.2 else -1 if rise < -0.06 else 0
        # Some journals' fonts call their minus sign "2", which would make 25.4 of -5.4.
        return "−" if letter.isdigit() else letter, int(rise + height / 2 > 0.48)

    def _style(self, index: int) -> Style | None:
        handle = raw.FPDFText_GetTextObject(self._page, index)
        if not handle:
            return None
        if (address := bytes(handle)) not in self._styles:
            raw.FPDFText_GetMatrix(self._page, index, matrix := self._matrix)
            nominal = raw.FPDFText_GetFontSize(self._page, index)
            a, b = (math.copysign(1, nominal) * one for one in (matrix.a, matrix.b))
            area = matrix.a * matrix.d - matrix.b * matrix.c
            mode = raw.FPDFTextObj_GetTextRenderMode(handle)
            font = self._font(raw.FPDFTextObj_GetFont(handle))
            if mode == raw.FPDF_TEXTRENDERMODE_FILL_STROKE:  # as a font without a bold is made so
                font = font._replace(is_bold=True)
            size = abs(nominal * area) / (math.hypot(a, b) or 1)
            direction = Direction(_degrees(a, b), area < 0)
            style = Style(handle, font, size, direction, shade_of(handle), mode in _UNPAINTED)
            self._styles[address] = style
        return self._styles[address]

    def _font(self, handle: Any) -> Font:
        if (address := bytes(handle)) not in self._fonts:
            raw.FPDFFont_GetBaseFontName(handle, buffer := ctypes.create_string_buffer(200), 200)
            name = buffer.value.decode(errors="replace").rpartition("+")[2]
            is_embedded = raw.FPDFFont_GetIsEmbedded(handle) == 1
            is_bold, is_monospaced = bool(_BOLD.search(name)), bool(_MONOSPACED.search(name))
            self._fonts[address] = Font(name, is_bold, is_monospaced, is_embedded)
        return self._fonts[address]


def _is_soft_hyphen(text: Any) -> bool:
    """PDFium gives all hyphens at the end of a line one code, but a mark may say which it is."""
    for index in range(raw.FPDFPageObj_CountMarks(text)):
        mark, said = raw.FPDFPageObj_GetMark(text, index), (ctypes.c_ubyte * 4)()
        raw.FPDFPageObjMark_GetParamBlobValue(mark, b"ActualText", said, 4, ctypes.c_ulong())
        if bytes(said) == b"\xfe\xff\x00\xad":
            return True
    return False


def _degrees(a: float, b: float) -> int:
    """A scan's lines are never quite level."""
    exact = math.degrees(math.atan2(b, a))
    square = 90 * round(exact / 90)
    return (square if abs(exact - square) <= _SKEW else round(exact)) % 360


def _united(one: Box, other: Box) -> Box:
    return Box(
        min(one[0], other[0]), min(one[1], other[1]), max(one[2], other[2]), max(one[3], other[3])
    )


def _are_near(run: Run, box: Box) -> bool:
    own = run.box
    gap = max(
        box.left - own.right, own.left - box.right, box.top - own.bottom, own.top - box.bottom
    )
    return gap < 0.5 * max(run.style.size, box.bottom - box.top)
