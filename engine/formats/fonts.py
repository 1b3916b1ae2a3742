"""Finds the characters that no font can draw, which Typst would print as empty boxes."""

import json
import re
import unicodedata
from collections.abc import Sequence

import typst

from engine.errors import Outage
from engine.language import UNSPACED

_PROBE = b"#for character in json(bytes(sys.inputs.characters)) { par(character) }"
_EXAMPLES = 3


class MissingFont(Outage):
    def __init__(self, characters: Sequence[str]) -> None:
        examples = ", ".join(f"{one} ({code_of(one)})" for one in characters[:_EXAMPLES])
        super().__init__(
            f"The PDF cannot be made: no font on Deepthink's machine has {len(characters)} of the "
            f"report's characters, such as {examples}. Export HTML or DOCX, or install a font "
            f"that has them, such as Debian's {packages_for(characters)}."
        )


def installed() -> typst.Fonts:
    """Typst's own and the machine's. Read each time, so that a new font needs no restart."""
    return typst.Fonts()


def uncovered(text: str, fonts: typst.Fonts) -> list[str]:
    characters = [one for one in dict.fromkeys(text) if not one.isascii() and _is_visible(one)]
    inputs = {"characters": json.dumps(characters)}
    try:
        # PDF/A forbids the empty box, so here alone Typst names each character that would get one.
        typst.compile(_PROBE, font_paths=fonts, sys_inputs=inputs, pdf_standards=["a-2b"])
    except typst.TypstError as refusal:
        quoted = re.findall(r'"(?:\\u\{([0-9a-f]+)\}|(.))"', refusal.diagnostic)
        named = {chr(int(code, 16)) if code else one for code, one in quoted}
        if missing := [one for one in characters if one in named]:
            return missing
        raise
    return []


def code_of(character: str) -> str:
    return f"U+{ord(character):04X}"


def packages_for(characters: Sequence[str]) -> str:
    return " and ".join(sorted(set(map(_package, characters))))


def _package(character: str) -> str:
    if re.match(f"[{UNSPACED}]", character):
        return "fonts-noto-cjk"
    is_wide = unicodedata.east_asian_width(character) in ("W", "F")
    if unicodedata.category(character) == "So" and (is_wide or ord(character) >= 0x1F000):
        return "fonts-noto-color-emoji"
    return "fonts-noto-cjk" if is_wide else "fonts-noto-core"


def _is_visible(character: str) -> bool:
    """Joiners and direction marks have no shape, and need no font."""
    return unicodedata.category(character) != "Cf"
