"""Reads the text in a picture, in English and Chinese, where the `ocr` extra is installed."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from engine.extras import install_command
from engine.sources.document import Paragraph
from engine.sources.readers.ocr_layout import paragraphs_of

if TYPE_CHECKING:
    from PIL.Image import Image

MISSING = f"to read scans, install the 'ocr' extra: {install_command('ocr')}"


def is_installed() -> bool:
    return find_spec("rapidocr") is not None


def recognised(image: "Image") -> list[Paragraph]:
    """In reading order, whichever way up the page lies. 200 dots an inch are enough."""
    from engine.sources.readers.ocr_lines import boxes_in  # only the extra has what it imports

    return paragraphs_of(boxes_in(image))
