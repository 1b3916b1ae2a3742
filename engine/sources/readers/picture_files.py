"""Opens a picture's file as grey pages, the way that a viewer shows them."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from itertools import islice
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageOps, ImageSequence, ImageStat

from engine.errors import Unreadable

_FORMATS = ("PNG", "JPEG", "TIFF", "WEBP", "BMP", "GIF", "AVIF")  # a file's ending may be wrong
_MOST_PIXELS = 150_000_000
_MOST_PAGES = 500
_READ_PIXELS = 16_000_000  # A4 at 400 dots an inch
_PREVIEW_PIXELS = 1_000_000
_PREVIEWED_PAGES = 3  # a scan may start with a cover or an empty page
_TOO_LARGE = "it has over 150 million pixels; save a smaller copy"


def pages_of(data: bytes) -> Iterator[Image.Image]:
    with _opened(BytesIO(data)) as picture:
        if picture.format == "TIFF" and getattr(picture, "n_frames", 1) > _MOST_PAGES:
            raise Unreadable(f"it has over {_MOST_PAGES} pages; split it")
        yield from (_shown(page, _READ_PIXELS) for page in _frames(picture))


def previews_of(source: Path | BytesIO, fewest_pixels: int = 0) -> Iterator[Image.Image]:
    """None of a photograph whose thumbnail shows no paper, which spares decoding it."""
    with _opened(source) as picture:
        if picture.width * picture.height >= fewest_pixels and _may_show_paper(picture):
            pages = islice(_frames(picture), _PREVIEWED_PAGES)
            yield from (_shown(page, _PREVIEW_PIXELS) for page in pages)


@contextmanager
def _opened(source: Path | BytesIO) -> Iterator[Image.Image]:
    try:
        with warnings.catch_warnings(action="ignore"):  # of large sizes and odd metadata
            picture = Image.open(source, formats=_FORMATS)
        with picture:
            yield picture
    except Image.DecompressionBombError as error:
        raise Unreadable(_TOO_LARGE) from error
    except (EOFError, OSError, SyntaxError, TypeError, ValueError) as error:
        raise Unreadable("it is corrupt, or not a PNG, JPEG, TIFF, WebP or BMP picture") from error


def _frames(picture: Image.Image) -> Iterator[Image.Image]:
    """In other formats than TIFF, further frames are an animation or a depth map."""
    if picture.format != "TIFF":
        return iter([picture])
    frames = ImageSequence.Iterator(picture)
    return (one for one in frames if not one.getexif().get(ExifTags.Base.NewSubfileType, 0) & 1)


def _shown(page: Image.Image, pixels: int) -> Image.Image:
    if page.width * page.height > _MOST_PIXELS:
        raise Unreadable(_TOO_LARGE)
    # A fax has twice as many dots across as down.
    across, down = (float(dots) or 1 for dots in page.info.get("dpi", (1, 1)))
    stretch = across / down if 0.4 < across / down < 2.5 else 1
    scale = min((pixels / page.width / page.height) ** 0.5, 1)
    size = (round(page.width * scale) or 1, round(page.height * scale * stretch) or 1)
    page.draft("L", size)
    small = _grey(page).resize(size, reducing_gap=2)
    small.getexif().update(page.getexif())
    return ImageOps.exif_transpose(small)


def _grey(page: Image.Image) -> Image.Image:
    if page.mode.startswith(("I", "F")):  # of more than 8 bits, which converting would clip
        values = np.asarray(page, np.float32)
        return Image.fromarray((values * (255 / max(values.max(), 1))).astype(np.uint8))
    if not page.has_transparency_data:
        return page.convert("L")
    grey, opacity = page.convert("RGBA").convert("LA").split()
    seen = ImageStat.Stat(grey, opacity)
    is_light_print = seen.count[0] and seen.mean[0] > 127 and ImageStat.Stat(opacity).mean[0] < 127
    return Image.composite(grey, Image.new("L", page.size, 0 if is_light_print else 255), opacity)


def _may_show_paper(picture: Image.Image) -> bool:
    """Paper is light and has little colour, and whoever photographs it has it in the middle."""
    exif = picture.info.get("exif", b"") if picture.format in ("JPEG", "MPO") else b""
    _, start, thumbnail = exif.partition(b"\xff\xd8\xff")
    try:
        colours = Image.open(BytesIO(start + thumbnail), formats=["JPEG"]).convert("HSV")
    except OSError:
        return True
    middle = ImageOps.crop(colours, (colours.width // 3, colours.height // 4))
    _, saturation, brightness = np.asarray(middle).T
    return bool(((saturation < 90) & (brightness > 0.6 * brightness.max(initial=0))).mean() > 0.6)
