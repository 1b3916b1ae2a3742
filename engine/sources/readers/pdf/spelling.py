"""Turns the codes of a PDF's fonts into the characters that the page shows."""

import re
import unicodedata
from collections import defaultdict
from statistics import quantiles

from engine.sources.readers.pdf.letters import Font, Run
from engine.sources.readers.symbol_fonts import in_unicode

UNKNOWN = "\ufffd"

_NO_CHARACTER = re.compile("[\x00-\x1f\x7f-\x9f\ue000-\uf8ff\ufdd0-\ufdef\ufffd\uffff]")
# Ligatures, the joined forms of Arabic, the radicals that stand in for Chinese characters,
# and the italic letters of formulas.
_VARIANTS = re.compile(
    "[\ufb00-\ufdcf\ufe70-\ufefc\u2e80-\u2fdf\u210e\U0001d434-\U0001d467\U0001d6e2-\U0001d71b]+"
)
_TEX_LIGATURES = str.maketrans(
    dict(
        zip(
            "\x1b\x1c\x1d\x1e\x1f\x10\x11\x15\x16",
            ["ff", "fi", "fl", "ffi", "ffl", "“", "”", "–", "—"],
            strict=True,
        )
    )
)
# The font for formulas that many journals use gives its signs the names of these letters.
_FORMULA_SIGNS = str.maketrans("¼þðÞ½", "=+()[")
_LIKE_A_WORD = re.compile(r"\W*(?:(?=[a-zA-Z]*[aeiouyAI])[A-Za-z][a-z]*|[\d.,]+)\W*")


def respell(runs: list[Run]) -> None:
    """What cannot be known becomes `UNKNOWN`, so that its neighbours do not close up."""
    by_font: dict[Font, list[Run]] = defaultdict(list)
    for run in runs:
        by_font[run.style.font].append(run)
    for font, own in by_font.items():
        # LibreOffice draws the signs of Symbol from its own font, and maps them to the typed keys.
        name = "Symbol" if font.name == "OpenSymbol" else font.name
        is_symbolic = in_unicode("a", name) != "a"
        is_garbled = not is_symbolic and _is_garbled(own)
        signs = _FORMULA_SIGNS if _is_for_formulas(own) else {}
        for run in own:
            text = _symbols(run, name) if is_symbolic else run.text.translate(signs)
            run.text = UNKNOWN * len(text) if is_garbled else _spelled(text, run.is_unmapped)
        if not font.name:
            _measure(own)


def _symbols(run: Run, font: str) -> str:
    """A font that says what it draws has the right signs already, and no Latin letters."""
    return "".join(
        in_unicode(one, font)
        if run.is_unmapped
        or one >= "\uf000"
        or (one.isascii() and (one.isalpha() or "dings" in font))
        else one
        for one in run.text
    )


def _is_for_formulas(runs: list[Run]) -> bool:
    text = "".join(run.text for run in runs)
    is_wordless = not re.search("[a-z]{2}|[0-9]", text)
    return is_wordless and runs[0].style.font.name.startswith("Adv")


def _is_garbled(runs: list[Run]) -> bool:
    """Without a mapping, codes are letters only where they spell words, as in old TeX files."""
    if 2 * sum(run.is_unmapped for run in runs) <= len(runs):
        return False
    words = (run.text for run in runs if _LIKE_A_WORD.fullmatch(run.text.translate(_TEX_LIGATURES)))
    return 2 * sum(map(len, words)) < sum(len(run.text) for run in runs)


def _spelled(text: str, is_unmapped: bool) -> str:
    if text.isascii() and text.isprintable():
        return text
    text = re.sub("[\x02\ufffe\xad]", "-", text)  # a soft hyphen that was drawn is a visible one
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    text = _VARIANTS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return _NO_CHARACTER.sub(UNKNOWN, text.translate(_TEX_LIGATURES) if is_unmapped else text)


def _measure(runs: list[Run]) -> None:
    """A font of bitmaps has no name, and may state any size."""
    by_size: dict[float, list[Run]] = defaultdict(list)
    for run in runs:
        by_size[run.style.size].append(run)
    for size, own in by_size.items():
        heights = [run.box.bottom - run.box.top for run in own]
        height = quantiles(heights * 2, n=10, method="inclusive")[-1]
        for run in own if height > 3 * size else ():
            run.style = run.style._replace(size=height)
