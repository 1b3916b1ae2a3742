"""Draws pictures of text."""

from io import BytesIO

import numpy as np
from PIL import Image, ImageDraw, ImageFont


def picture_of(text, paper="white", ink="black", mode="RGB"):
    picture = Image.new(mode, (420, 90), paper)
    ImageDraw.Draw(picture).text((20, 25), text, ink, ImageFont.load_default(30))
    return picture


def photograph():
    grain = np.random.default_rng(0).integers(0, 255, (60, 80, 3), np.uint8)
    return Image.fromarray(grain).resize((320, 240))


def saved(picture, kind="PNG", **options):
    data = BytesIO()
    picture.save(data, kind, **options)
    return data.getvalue()
