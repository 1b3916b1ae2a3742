"""Reports in PDF files, with their links."""

import re
from collections.abc import Iterator

from engine.audit.formats.marks import (
    LINK_CLOSES,
    LINK_OPENS,
    is_list_heading,
    marked_link,
)
from engine.sources.document import Paragraph
from engine.sources.readers.pdf import read_lines
from engine.text.sentences import LIST_MARK, one_line

_ENTRY = re.compile(r"\[\d+\]")
_CUT_URL = re.compile(r"https?://\S+$")
_REST_OF_URL = re.compile(r"(?!https?:)\S*[-/_=.]\S*\w\S*(?: |$)|[a-z0-9]+$")
_FULL_LINE = 0.75  # of a page's usual width
_LONGEST_HEADING = 8  # words


def from_pdf(data: bytes) -> Iterator[Paragraph]:
    """A PDF has only lines. One that stops short of the margin ends its paragraph."""
    lines = read_lines(data, marked_link) or [""]
    widths = [len(re.sub(f"{LINK_OPENS}.*?{LINK_CLOSES}", "", line)) for line in lines]
    usual = sorted(widths)[len(widths) * 3 // 4]
    held: list[str] = []
    for line, width, following in zip(lines, widths, [*lines[1:], ""], strict=True):
        if held and _CUT_URL.search(held[-1]) and _REST_OF_URL.match(line):
            held[-1] += line
        else:
            held.append(line)
        # A wrapped line of the body may start with a citation too.
        is_entry = _ENTRY.match(following) and (_ENTRY.match(held[0]) or width < _FULL_LINE * usual)
        starts_item = is_entry or LIST_MARK.match(following) or is_list_heading(following)
        goes_on = following[:1].islower() or (_CUT_URL.search(line) and width >= _FULL_LINE * usual)
        if starts_item or not following or (width < _FULL_LINE * usual and not goes_on):
            text = one_line(" ".join(held))
            bare = len(held) == 1 and not re.search(rf"[.。!\]{LINK_CLOSES}]$|\.\d+$|://", text)
            short = len(text.split()) <= _LONGEST_HEADING and not _ENTRY.match(text)
            yield Paragraph(text, int(bare and short and not LIST_MARK.match(text)))
            held = []
