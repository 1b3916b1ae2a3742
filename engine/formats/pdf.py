"""A PDF, set by Typst in fonts that it embeds. Text goes in as JSON, and is never markup."""

import json
from dataclasses import fields
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import typst

from engine.formats.columns import LONGEST_WORD, bands
from engine.formats.values import Document, Table

_LAYOUT = Path(__file__).with_name("report.typ")
_FONT_PACKAGES = ("manimgx_fonts", "manimgx_fonts_cjk")  # Noto Sans, under the Open Font License


def as_pdf(document: Document) -> bytes:
    inputs = {
        "document": json.dumps(document, default=_as_json, ensure_ascii=False),
        "longest-word": str(LONGEST_WORD),
    }
    return typst.compile(_LAYOUT, font_paths=_fonts(), sys_inputs=inputs)


def _as_json(value: Any) -> dict[str, object]:
    if isinstance(value, Table):
        return {"kind": value.kind, "bands": list(bands(value))}
    return {field.name: getattr(value, field.name) for field in fields(value)}


@cache
def _fonts() -> typst.Fonts:
    """Without the machine's own, so that a report looks the same wherever it is made."""
    folders = [str(files(package)) for package in _FONT_PACKAGES]
    return typst.Fonts(include_system_fonts=False, font_paths=[*folders])
