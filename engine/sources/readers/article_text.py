"""Chooses a page's main text among its blocks.

Trafilatura finds the body. It often misses the title, the lead paragraph and a paragraph or table
here and there, and keeps the lines around the body, so those are decided by their place and form.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile

import trafilatura
from lxml import etree

from engine.sources.document import Paragraph
from engine.sources.readers.html_blocks import Placed
from engine.sources.readers.html_inline import FILLED
from engine.sources.readers.html_tree import BLOCKS, Element, names_of
from engine.sources.tables.captions import Part
from engine.sources.tables.grid import Grid
from engine.values import TextKind

_NOT_LETTERS = re.compile(r"[\W_]+")
_ENOUGH_LETTERS = 40
_SENTENCE_END = re.compile(r"[.!?:。！？：…][\W\d]{0,6}$")
_PROSE = 80  # bytes, since a Chinese sentence says as much in a third of the characters
_FURTHEST_LEAD = 25  # blocks between the title and the body
_FORM_DEPTH = 3  # elements around a field, where no <form> says how far it reaches
_SHORT_PAGE = 3  # paragraphs
_MOST_STRAY = 3
_STRAY = re.compile(r"\b(?:19|20)\d\d\b|[©@]|^\D{0,30}$")
_AROUND = re.compile(
    r"(?<![a-z])(?:author|banner|breadcrumb|byline|comment|consent|cookie|copyright|credit|footer"
    r"|newsletter|promo|related|share|sharing|sidebar|signup|social|subscri|widget|advert)"
)


def main_text(root: Element, blocks: Sequence[Placed], summary: str) -> list[Part]:
    """Empty for a page of a sentence or two. `summary` is its description in its metadata."""
    etree.strip_tags(root, "time")  # or it would be cut out of its sentence
    page = etree.tostring(root, method="html", encoding="unicode")
    kept = set(_extracted(blocks, trafilatura.extract(page, include_comments=False) or ""))
    fitting = set(range(len(blocks)))
    if body := [place for place in sorted(kept) if _is_prose(blocks[place].part)]:
        core = _core([blocks[place].element for place in body])
        fitting = {place for place in fitting if not _is_around(blocks[place].element, core)}
        # Where that would take much of the body, the page uses those names in another sense.
        if 3 * len(fitting.intersection(body)) >= 2 * len(body):
            kept &= fitting
            body = [place for place in body if place in kept]
        kept -= set(_stray_lines(blocks, kept, body))
        kept |= fitting & {*_missed(blocks, body), *_opening(blocks, body[0], summary)}
    elif kept:  # among so few sentences, trafilatura's choice is one of chance
        kept.update(place for place, block in enumerate(blocks) if _says_something(block.part))
    if kept:
        kept |= fitting.intersection(_form_lines(root, blocks, body))
    return list(_with_headings(blocks, kept, fitting))


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text).lower()


def _is_sentence(part: Part) -> bool:
    if isinstance(part, Grid) or part.kind != TextKind.TEXT:
        return False
    return bool(_SENTENCE_END.search(part.text[-8:]))


def _says_something(part: Part) -> bool:
    if isinstance(part, Grid):
        return True
    return _is_sentence(part) or (part.in_list and part.kind != TextKind.NAVIGATION)


def _is_prose(part: Part) -> bool:
    if isinstance(part, Grid) or part.kind != TextKind.TEXT:
        return False
    return len(part.text.encode()) >= (_PROSE if _is_sentence(part) else 3 * _PROSE)


def _extracted(blocks: Sequence[Placed], main: str) -> Iterator[int]:
    """The places of the blocks that are part of trafilatura's text."""
    lines = [_letters(line) for line in main.split("\n")]
    whole, exact = "".join(lines), set(lines)
    is_kept, position = False, 0
    for place, (part, _) in enumerate(blocks):
        if isinstance(part, Grid):
            rows = [_letters("".join(row.texts))[:_ENOUGH_LETTERS] for row in part.rows[:6]]
            is_kept = 2 * sum(row in whole for row in rows) >= len(rows)
        elif len(letters := _letters(part.text)) >= _ENOUGH_LETTERS:
            ends = letters[:_ENOUGH_LETTERS], letters[-_ENOUGH_LETTERS:]
            # Looking on from the last one first keeps a long page from taking quadratic time.
            found = whole.find(ends[0], position)
            is_kept = found >= 0 or any(end in whole for end in ends)
            position = max(position, found)
        elif letters:  # so few letters may be part of any sentence
            is_next = is_kept and whole.find(letters, position, position + 5000) >= 0
            is_kept = is_next or letters in exact
        if is_kept:
            yield place


def _core(body: Sequence[Element]) -> set[Element]:
    """The elements that hold a good part of the body, whatever their classes call them."""
    held = Counter(holder for one in body for holder in (one, *one.iterancestors()))
    return {holder for holder, count in held.items() if 3 * count >= len(body)}


def _is_around(element: Element, core: set[Element]) -> bool:
    holders = takewhile(lambda holder: holder not in core, (element, *element.iterancestors()))
    # Not by its id, which is often a heading's own words, as in a section on "Cookies".
    return any(
        one.tag == "footer" or _AROUND.search(one.get("class", "").lower()) for one in holders
    )


def _stray_lines(blocks: Sequence[Placed], kept: set[int], body: list[int]) -> Iterator[int]:
    """Dates, bylines and tags, above the first sentence or below the last."""
    for places in (range(body[0]), range(len(blocks) - 1, body[-1], -1)):
        outer = (n for n in places if n in kept and not _is_title(blocks[n].part))
        lines = list(takewhile(lambda n: _is_stray(blocks[n].part), outer))
        if len(lines) <= _MOST_STRAY:  # more are a list of their own, or a poem
            yield from lines


def _is_title(part: Part) -> bool:
    return isinstance(part, Paragraph) and part.level > 0


def _is_stray(part: Part) -> bool:
    if isinstance(part, Grid) or part.in_list or _is_sentence(part):
        return False
    return len(part.text.encode()) < _PROSE and bool(_STRAY.search(part.text))


def _missed(blocks: Sequence[Placed], body: list[int]) -> Iterator[int]:
    """Prose right beside the body's paragraphs, and any sentence, code or table among them."""
    parents = Counter(blocks[place].element.getparent() for place in body)
    for place, (part, element) in enumerate(blocks):
        if body[0] < place < body[-1] and any(map(parents.get, element.iterancestors())):
            is_text = _is_sentence(part) and element.tag in ("p", "li", "dd")
            is_text = is_text or isinstance(part, Grid) or part.kind == TextKind.CODE
            if is_text and not _is_caption(element):
                yield place
        elif element.tag in ("p", "li") and parents[element.getparent()] > 1 and _is_prose(part):
            yield place


def _form_lines(root: Element, blocks: Sequence[Placed], body: list[int]) -> Iterator[int]:
    """Filled fields within the body, or anywhere on a short page. Trafilatura drops every form."""
    fields = root.findall(f".//*[@{FILLED}]")
    # One alone is a control, such as a search box or a choice of order.
    counts = Counter(map(_form_of, fields))
    fields = [one for one in fields if counts[_form_of(one)] > 1]
    lines = {next(field.iterancestors(*BLOCKS), None) for field in fields}
    lines |= {
        next(one.iterancestors("table"), None)
        for one in lines
        if one is not None and one.tag == "tr"
    }
    places = range(body[0], body[-1]) if len(body) > _SHORT_PAGE else range(len(blocks))
    return (place for place in places if blocks[place].element in lines)


def _form_of(field: Element) -> Element:
    near = list(field.iterancestors())[:_FORM_DEPTH]
    return next(field.iterancestors("form"), near[-1])


def _is_caption(element: Element) -> bool:
    near = (element, *list(element.iterancestors())[:2])
    return any("caption" in f"{one.tag} {names_of(one)}" for one in near)


def _opening(blocks: Sequence[Placed], first: int, summary: str) -> Iterator[int]:
    """The title, and the sentences between it and the body."""
    above = range(max(first - _FURTHEST_LEAD, 0), first)
    title = max((place for place in above if blocks[place].element.tag == "h1"), default=first)
    start = _letters(summary)[:_ENOUGH_LETTERS]
    for place in above:
        part, element = blocks[place]
        is_summary = isinstance(part, Paragraph) and _letters(part.text)[:_ENOUGH_LETTERS] == start
        is_lead = place > title and _is_prose(part) and not _is_caption(element)
        if place == title or is_lead or (start and is_summary):
            yield place


def _as_meant(part: Part) -> Part:
    """News sites set the lead paragraph as a heading."""
    if isinstance(part, Paragraph) and part.is_heading and part.level > 1 and _is_prose(part):
        return part._replace(level=0) if part.text.endswith((".", "。")) else part
    return part


def _with_headings(blocks: Sequence[Placed], kept: set[int], fitting: set[int]) -> Iterator[Part]:
    """Each block comes with the headings right above it, and no heading comes without a block."""
    waiting: dict[int, Paragraph] = {}
    for place, part in enumerate(_as_meant(block.part) for block in blocks):
        if isinstance(part, Paragraph) and part.level:
            if place in fitting or place in kept or not part.text:
                waiting[place] = part
        elif place in kept:
            yield from waiting.values()
            yield part
            waiting = {}
        else:
            waiting = {n: one for n, one in waiting.items() if n in kept or not one.text}
