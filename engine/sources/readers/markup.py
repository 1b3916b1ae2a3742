"""What the readers of reStructuredText, AsciiDoc and LaTeX share.

Each stores its text as written, less comments and struck-out words. Headings, code, footnotes and
tables are found by pattern, since a real processor would need each project's own extensions.
"""

import re
from collections.abc import Callable, Iterator

from engine.sources.document import Paragraph
from engine.sources.readers.plain import Span
from engine.text.sentences import trimmed
from engine.values import TextKind


def outside(code: re.Pattern[str], text: str, edit: Callable[[str], str]) -> str:
    """Edits all of the text but its code."""
    pieces, done = [], 0
    for found in code.finditer(text):
        pieces += [edit(text[done : found.start()]), found[0]]
        done = found.end()
    return "".join([*pieces, edit(text[done:])])


def code_spans(code: re.Pattern[str], text: str) -> Iterator[Span]:
    """The pattern's group "code" is what is marked."""
    for found in code.finditer(text):
        start, end = trimmed(text, *found.span("code"))
        if start < end:
            yield Span(start, end, Paragraph(text[start:end], in_list=True, kind=TextKind.CODE))
