"""Writes groups of lines as a document's paragraphs, each on its page."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from engine.sources.document import Document, Paragraph, from_paragraphs
from engine.sources.marks import with_footnotes
from engine.sources.readers.hyphens import Joiner
from engine.sources.readers.pdf.paragraphs import is_spread
from engine.sources.readers.pdf.values import CAPTION, MARKER, PENDING_NOTE, Group, Line, Table
from engine.sources.tables.captions import Part, captioned
from engine.sources.tables.grid import Grid, plain_rows
from engine.text.characters import tidy
from engine.values import TextKind

_PAGE_BREAK = "\ufdd2"  # one that Unicode keeps for a program's own use
_MOST_AROUND = 5


def document_of(groups: Sequence[Group], joiner: Joiner) -> Document:
    paragraphs = [one._replace(text=with_footnotes(one.text)) for one in _in_order(groups, joiner)]
    whole = (one._replace(text=one.text.replace(_PAGE_BREAK, "")) for one in paragraphs)
    document = from_paragraphs("", whole)
    starts = list(document.page_starts)
    for paragraph in (one for one in paragraphs if _PAGE_BREAK in one.text):
        parts = paragraph.text.split(_PAGE_BREAK)
        offset = document.text.find(
            "".join(parts), starts[paragraph.page - 1] if paragraph.page <= len(starts) else 0
        )
        for page, part in enumerate(parts[:-1], paragraph.page):
            offset += len(part)
            starts[page : page + 1] = [offset]
    return replace(document, page_starts=tuple(starts))


def _in_order(groups: Sequence[Group], joiner: Joiner) -> Iterator[Paragraph]:
    written = [list(_paragraphs(group, joiner)) for group in groups]
    pages = {id(one.table): one.pages[0] for one in groups if one.table}
    rows: dict[int, list[Paragraph]] = {}
    are_below = _has_captions_below(groups)
    for index, group in enumerate(groups):
        if not (table := group.table):
            yield from written[index]
            continue
        if not table.is_sequel:
            rows |= _rows(table, *_around(groups, written, index), are_below)
        yield from written[index]
        yield from (row._replace(page=pages[id(table)]) for row in rows.get(id(table), ()))
        yield from (Paragraph(note, page=group.pages[0]) for note in table.notes)


def _has_captions_below(groups: Sequence[Group]) -> bool:
    """One between two tables could be either's, but a document keeps to one side."""
    pairs = [(one, other) for one, other in pairwise(groups) if one.lines and other.lines]
    below = sum(bool(one.table and CAPTION.match(other.lines[0].text)) for one, other in pairs)
    return below > sum(
        bool(other.table and CAPTION.match(one.lines[0].text)) for one, other in pairs
    )


def _is_caption(part: Part) -> bool:
    return isinstance(part, Paragraph) and bool(CAPTION.match(part.text))


def _around(
    groups: Sequence[Group], written: list[list[Paragraph]], index: int
) -> tuple[list[Part], list[Part]]:
    """What stands above the table's start and below its end, where its caption may be."""

    def parts(places: range) -> list[Part]:
        own = (n for n in places if not groups[n].is_aside or groups[index].is_aside)
        return [
            one for n in own for one in ([Grid([])] if groups[n].table else map(_bare, written[n]))
        ]

    last = _pieces(groups[index].table)[-1]
    end = next(n for n in range(index, len(groups)) if groups[n].table is last) + 1
    return parts(range(max(index - _MOST_AROUND, 0), index)), parts(
        range(end, min(end + 3, len(groups)))
    )


def _bare(paragraph: Paragraph) -> Paragraph:
    return paragraph._replace(text=PENDING_NOTE.sub("", paragraph.text).replace(_PAGE_BREAK, ""))


def _pieces(table: Table | None) -> list[Table]:
    pieces = []
    while table:
        pieces.append(table)
        table = table.sequel
    return pieces


def _rows(
    table: Table, above: list[Part], below: list[Part], are_below: bool
) -> dict[int, list[Paragraph]]:
    """For each piece of the table. Until they are written, rows have their piece as their page."""
    pieces = _pieces(table)
    rows = [row._replace(page=n) for n, piece in enumerate(pieces) for row in piece.rows]
    caption = below[0] if are_below and below and _is_caption(below[0]) else None
    above = [Grid([]) if are_below and _is_caption(part) else part for part in above]
    is_announced = bool(caption) or any(map(_is_caption, above[-1:]))
    grid = Grid(
        rows,
        (),
        caption.text if isinstance(caption, Paragraph) else "",
        is_announced and not table.heads,
    )
    parted: dict[int, list[Paragraph]] = {id(piece): [] for piece in pieces}
    for paragraph in captioned(grid, [*above, grid, *below], len(above)) or plain_rows(rows):
        parted[id(pieces[paragraph.page])].append(paragraph)
    return parted


def _paragraphs(group: Group, joiner: Joiner) -> Iterator[Paragraph]:
    page = group.pages[0]
    if group.closes:
        yield Paragraph("", group.closes, page=page)
    yield from (one._replace(page=page) for one in group.recognised)
    if not group.lines or group.table:
        return
    first = group.lines[0]
    if group.is_code and not group.level:
        yield Paragraph(_code(group), page=page, kind=TextKind.CODE)
        return
    text = _text(first)
    for line, (before, own) in zip(group.lines[1:], pairwise(group.pages), strict=True):
        following = _text(line)
        text = joiner.joined(text, following)
        text = text[: -len(following)] + _PAGE_BREAK * (own - before) + following
    kind = TextKind.NAVIGATION if first.is_navigation else TextKind.TEXT
    paragraph = Paragraph(text, group.level, bool(MARKER.match(text)), page=page, kind=kind)
    if paragraph.level:  # a footnote would become a part of every path below
        yield _bare(paragraph)
        yield from (Paragraph(note, page=page) for note in PENDING_NOTE.findall(text))
    else:
        yield paragraph


def _text(line: Line) -> str:
    """Cells that no table claims are kept apart, or 4 and 120 would read as 4 120."""
    if line.is_navigation or line.level or not is_spread(line):
        return line.text
    text = line.chunks[0].text
    for before, chunk in pairwise(line.chunks):
        is_label = before.text.endswith((":", "：")) or (
            text == before.text and MARKER.fullmatch(text)
        )
        are_figures = before.text.rstrip(",.")[-1:].isdigit() and chunk.text[:1].isdigit()
        is_close = chunk.left - before.right < 1.5 * line.size and not are_figures
        text += f" {chunk.text}" if is_label or is_close else f" | {chunk.text}"
    return text


def _code(group: Group) -> str:
    """With its indents and empty lines."""
    margin = min(line.left for line in group.lines)
    longest = max((word for line in group.lines for word in line.words), key=lambda w: len(w.text))
    width = max((longest.right - longest.left) / len(longest.text), 0.4 * longest.size)
    text, above, page = "", group.lines[0], group.pages[0]
    for line, own in zip(group.lines, group.pages, strict=True):
        text += "\n" * (line.baseline - above.baseline > 1.9 * line.size) + _PAGE_BREAK * (
            own - page
        )
        right = margin
        for word in line.words:
            text += " " * min(round((word.left - right) / width), 80) + tidy(word.text)
            right = word.right
        text, above, page = f"{text}\n", line, own
    return text.rstrip()
