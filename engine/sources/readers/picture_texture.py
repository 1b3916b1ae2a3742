"""Tells a picture of text from a photograph, an icon or a chart in a few milliseconds."""

import cv2
import numpy as np
from PIL import Image

from engine.sources.readers.ocr_engine import Pixels

_WIDEST_STROKE = 15  # pixels
_CONTRAST = 40  # of 255
_FEWEST_LETTERS = 7
# So many letters make text, if they are this share of all that is drawn.
_SMALL = ((_FEWEST_LETTERS, 0.75), (60, 0.5), (360, 0.0))
_SCAN = ((60, 0.0),)
_SCAN_PIXELS = 900_000  # a manual's diagrams and screenshots are smaller


def looks_like_text(preview: Image.Image) -> bool:
    """Whether it has words, be they dark or light, level or sideways."""
    grey = np.asarray(preview)
    return _has_words(grey) or (bool(np.median(grey[::4, ::4]) < 160) and _has_words(255 - grey))


def _has_words(grey: Pixels) -> bool:
    paper = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((_WIDEST_STROKE,) * 2, np.uint8))
    depth = paper - grey
    _, ink = cv2.threshold(depth, max(_CONTRAST, int(depth.max()) // 3), 1, cv2.THRESH_BINARY)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(ink)
    _, _, widths, heights, _ = stats.T
    sizes = np.maximum(widths, heights)
    is_letter = (sizes >= 4) & (sizes <= 80) & (np.minimum(widths, heights) >= 2)
    is_letter[0] = False
    if is_letter.sum() < _FEWEST_LETTERS:
        return False
    letters = is_letter.astype(np.uint8).take(labels)
    size = int(np.percentile(sizes[is_letter], 75))
    count, area = max(_in_words(letters, depth, size), _in_words(letters.T, depth.T, size))
    drawn = np.count_nonzero(cv2.absdiff(grey, np.full_like(grey, np.median(grey[::4, ::4]))) > 60)
    rules = _SCAN + _SMALL if grey.size > _SCAN_PIXELS else _SMALL
    return any(count >= fewest and area >= share * drawn for fewest, share in rules)


def _in_words(letters: Pixels, depth: Pixels, size: int) -> tuple[float, float]:
    """About how many letters stand in rows on plain paper, and their ink in pixels."""
    joined = cv2.morphologyEx(letters, cv2.MORPH_CLOSE, np.ones((1, size | 1), np.uint8))
    count, labels, stats, _ = cv2.connectedComponentsWithStats(joined)
    _, _, widths, heights, areas = stats.T
    thickness = areas / widths
    is_row = (widths > 4 * thickness) & (heights < 2 * thickness + widths / 4) & (thickness > 3)
    near = cv2.dilate(labels.astype(np.float32), np.ones((7, 1), np.uint8)).astype(np.int32)
    is_row[0] = False
    at = np.nonzero(is_row.take(near))
    owners, is_ink, depth = near[at], letters[at] > 0, depth[at]
    is_margin = cv2.dilate(joined, np.ones((3, 3)))[at] == 0

    def total(where: Pixels, values: Pixels | None = None) -> Pixels:
        return np.bincount(owners[where], None if values is None else values[where], count)

    ink = total(is_ink)
    strokes = total(is_ink & (letters[at[0], at[1] - 1] == 0)) / thickness
    margin_depth = total(is_margin, depth) / np.maximum(total(is_margin), 1)
    is_on_paper = margin_depth * ink < total(is_ink, depth) / 7
    is_word = is_row & is_on_paper & (strokes > 0.8 * widths / thickness)
    return float(strokes[is_word].sum() / 2), float(ink[is_word].sum())
