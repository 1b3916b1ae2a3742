"""A PDF, set by Typst in fonts that it embeds. Text goes in as JSON, and is never markup."""

import json
from dataclasses import fields
from pathlib import Path
from typing import Any

import typst

from engine.formats import fonts
from engine.formats.columns import LONGEST_WORD, bands
from engine.formats.values import Document, Table
from engine.phrases import Phrasebook

_LAYOUT = Path(__file__).with_name("report.typ")
_PHRASES = Phrasebook(Path(__file__).with_name("phrases.toml"))
# Under the size of an alphabet: a stray symbol costs nobody the PDF, but a missing script does.
_MAX_SPELLED_OUT = 16


def as_pdf(document: Document) -> bytes:
    """Raises MissingFont when too much of it could not be read."""
    text, available = json.dumps(document, default=_as_json, ensure_ascii=False), fonts.installed()
    missing = fonts.uncovered(text, available)
    if len(missing) > _MAX_SPELLED_OUT:
        raise fonts.MissingFont(missing)
    inputs = {
        "document": text.translate({ord(one): f"<{fonts.code_of(one)}>" for one in missing}),
        "notice": _notice(missing, document.language, available) if missing else "",
        "longest-word": str(LONGEST_WORD),
    }
    return typst.compile(_LAYOUT, font_paths=available, sys_inputs=inputs)


def _notice(missing: list[str], language: str, available: typst.Fonts) -> str:
    values = {"code": fonts.code_of(missing[0]), "packages": fonts.packages_for(missing)}
    notice = _PHRASES(language, "spelled_out", **values)
    return _PHRASES("en", "spelled_out", **values) if fonts.uncovered(notice, available) else notice


def _as_json(value: Any) -> dict[str, object]:
    if isinstance(value, Table):
        return {"kind": value.kind, "bands": list(bands(value))}
    return {field.name: getattr(value, field.name) for field in fields(value)}
