"""What lies on top of a page: the values of its form, typed notes, strokes and links."""

import ctypes
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import pypdfium2
from pypdfium2 import raw

from engine.sources.readers.pdf.values import Box

_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_TICKED = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_CHOSEN = (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)


class Annotations:
    def __init__(self, page: pypdfium2.PdfPage) -> None:
        self.values: list[tuple[Box, str]] = []
        self.struck: list[Box] = []
        self.links: list[tuple[Box, str]] = []
        for index in range(raw.FPDFPage_GetAnnotCount(page)):
            one = raw.FPDFPage_GetAnnot(page, index)
            if not raw.FPDFAnnot_GetFlags(one) & _UNSEEN:
                self._add(one, page.pdf)
            raw.FPDFPage_CloseAnnot(one)

    def _add(self, one: Any, pdf: pypdfium2.PdfDocument) -> None:
        kind = raw.FPDFAnnot_GetSubtype(one)
        if kind == raw.FPDF_ANNOT_STRIKEOUT:
            self.struck += list(_marked(one)) or [_box(one)]
        elif kind == raw.FPDF_ANNOT_LINK and (target := _target(one, pdf)):
            self.links.append((_box(one), target))
        elif kind == raw.FPDF_ANNOT_FREETEXT:
            self.values.append((_box(one), _entry(one, b"Contents")))
        elif kind == raw.FPDF_ANNOT_WIDGET:
            value = _value(one, pdf.formenv) if pdf.formenv else _entry(one, b"V")
            self.values.append((_box(one), value))


def wide_text(ask: Callable[[Any, int], int]) -> str:
    """PDFium is asked for a text's length first, and then for the text."""
    size = ask(None, 0)
    buffer = (raw.FPDF_WCHAR * (size // 2 + 1))()
    ask(buffer, size)
    return bytes(buffer).decode("utf-16-le", "replace").rstrip("\0")


def _entry(one: Any, key: bytes) -> str:
    return wide_text(partial(raw.FPDFAnnot_GetStringValue, one, key))


def _value(field: Any, form: pypdfium2.PdfFormEnv) -> str:
    kind = raw.FPDFAnnot_GetFormFieldType(form, field)
    if kind in _TICKED:
        return "☒" if raw.FPDFAnnot_IsChecked(form, field) else "☐"
    value = wide_text(partial(raw.FPDFAnnot_GetFormFieldValue, form, field))
    if kind in _CHOSEN:  # the value may be a code for the words that are shown
        options = range(raw.FPDFAnnot_GetOptionCount(form, field))
        chosen = (n for n in options if raw.FPDFAnnot_IsOptionSelected(form, field, n))
        labels = (wide_text(partial(raw.FPDFAnnot_GetOptionLabel, form, field, n)) for n in chosen)
        return ", ".join(labels) or value
    is_password = raw.FPDFAnnot_GetFormFieldFlags(form, field) & raw.FPDF_FORMFLAG_TEXT_PASSWORD
    return value if kind == raw.FPDF_FORMFIELD_TEXTFIELD and not is_password else ""


def _target(one: Any, pdf: pypdfium2.PdfDocument) -> str:
    action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(one))
    size = raw.FPDFAction_GetURIPath(pdf, action, None, 0) if action else 0
    if not size:
        return ""
    raw.FPDFAction_GetURIPath(pdf, action, target := ctypes.create_string_buffer(size), size)
    return target.value.decode(errors="replace")


def _box(one: Any) -> Box:
    raw.FPDFAnnot_GetRect(one, area := raw.FS_RECTF())
    (left, right), (top, bottom) = sorted((area.left, area.right)), sorted((area.top, area.bottom))
    return Box(left, top, right, bottom)


def _marked(one: Any) -> Iterator[Box]:
    for index in range(raw.FPDFAnnot_CountAttachmentPoints(one)):
        raw.FPDFAnnot_GetAttachmentPoints(one, index, at := raw.FS_QUADPOINTSF())
        xs, ys = (at.x1, at.x2, at.x3, at.x4), (at.y1, at.y2, at.y3, at.y4)
        yield Box(min(xs), min(ys), max(xs), max(ys))
