"""Tells text in the colour of its background, which nobody sees.

A colour is "#rrggbb", or a name that only equals itself. One that cannot be known is empty.
"""

import re

WHITE = "#ffffff"
BLACK = "#000000"

_NAMED = {"white": WHITE, "black": BLACK}
_HEX = re.compile(r"#[0-9a-f]{6}", re.IGNORECASE)
_ALIKE = 6  # of 255 shades; the palest grey that Office offers is 13 from white


def blends(ink: str, paper: str = WHITE) -> bool:
    ink, paper = _NAMED.get(ink, ink), _NAMED.get(paper, paper)
    if not (_HEX.fullmatch(ink) and _HEX.fullmatch(paper)):
        return ink == paper != ""
    pairs = zip(bytes.fromhex(ink[1:]), bytes.fromhex(paper[1:]), strict=True)
    return all(abs(one - other) <= _ALIKE for one, other in pairs)


def from_rgb(shades: tuple[int, ...] | None) -> str:
    return "#" + "".join(f"{min(shade, 255):02x}" for shade in shades) if shades else ""
