"""Which paragraphs of a Word file are headings, terms and questions, and of what level."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.sources.document import REMARK, TERM_LEVEL
from engine.sources.readers.word_body import WordBlock, WordParagraph, WordTable
from engine.sources.readers.word_runs import unspelled
from engine.sources.readers.word_styles import number
from engine.sources.tables.cells import UNITS, is_amount

_LONGEST_HEADING = 200  # characters
_LONGEST_UNSTYLED = 120
_LARGER = 1.15
_BODY_LEVEL = 9  # Word's outline level for text that is no heading
_HEADING_STYLE = re.compile(r"heading ?([1-9])")
_SENTENCE_ENDS = tuple(".,;!。，；！")
_COLONS, _QUESTION_MARKS = (":", "："), ("?", "？")
_CAPTION = re.compile(r"(?:table|fig(?:ure|\.)|chart|表|图) ?\d", re.IGNORECASE)
_NUMBERED_TITLE = re.compile(r"\d[\d.]*(?: [^\d\s]+){1,3}\.")
_DECIMAL_NUMBER = re.compile(r"\d+(?:\.\d+)*")
# From the largest division down, as Chinese laws and official papers number them.
_CHINESE_NUMBERS = [
    re.compile(pattern.replace("#", "[一二三四五六七八九十百零]+"))
    for pattern in ("第#(?:部分|[编篇])", "第#章", "第#节", "第#条|#、", "[(（]#[)）]")
]

Rank = tuple[int, ...]
"""Headings sort by it, from the top level down."""


class Place(NamedTuple):
    level: int = 0
    """As that of a `Paragraph`."""
    closes: int = 0
    """The level from which open sections end before it."""


def styled_level(paragraph: WordParagraph) -> int | None:
    """0 for a title. Word stores its own styles under English names, in whatever language."""
    outline = number(paragraph.format.get("outlineLvl"), -1)
    if paragraph.styles[:1] == ["title"]:
        return 0
    if outline >= 0:
        return outline + 1 if outline < _BODY_LEVEL else None
    return next((int(m[1]) for name in paragraph.styles if (m := _HEADING_STYLE.match(name))), None)


def places(blocks: Sequence[WordBlock]) -> list[Place]:
    """Each block's place in the outline."""
    paragraphs = {
        n: block
        for n, block in enumerate(blocks)
        if isinstance(block, WordParagraph) and not block.is_boxed
    }
    ranks = _ranks(paragraphs, body_size=_body_size(list(paragraphs.values())))
    order = {rank: min(n, TERM_LEVEL - 1) for n, rank in enumerate(sorted({*ranks.values()}), 1)}
    levels = {n: order[rank] for n, rank in ranks.items()}
    found = [Place()] * len(blocks)
    for n, level in levels.items():
        is_empty = n + 1 == len(blocks) or levels.get(n + 1, TERM_LEVEL) <= level
        found[n] = Place(closes=level) if _is_content(paragraphs[n], is_empty) else Place(level)
    for n, place in _terms(blocks, found):
        found[n] = place
    return _within_frames(paragraphs, found)


def _within_frames(paragraphs: dict[int, WordParagraph], found: list[Place]) -> list[Place]:
    """The title of a framed aside is no heading of the text after it."""
    opened: list[int] = []
    for n, paragraph in paragraphs.items():
        if not paragraph.is_framed and opened:
            found[n] = found[n]._replace(closes=min(filter(None, [*opened, found[n].closes])))
            opened = []
        elif paragraph.is_framed and found[n].level and styled_level(paragraph) is None:
            opened.append(found[n].level)
    return found


def _body_size(paragraphs: Sequence[WordParagraph]) -> int:
    sizes: Counter[int] = Counter()
    for paragraph in paragraphs:
        if styled_level(paragraph) is None:
            is_prose = paragraph.words.endswith(_SENTENCE_ENDS)
            sizes[paragraph.size] += len(paragraph.words) * (10 if is_prose else 1)
    return max(sizes, key=sizes.__getitem__, default=20)


def _ranks(paragraphs: dict[int, WordParagraph], body_size: int) -> dict[int, Rank]:
    styled = {
        n: level
        for n, one in paragraphs.items()
        if (level := styled_level(one)) is not None and not REMARK.fullmatch(one.words)
    }
    sizes = {level: paragraphs[n].size for n, level in styled.items()}
    ranks: dict[int, Rank] = {n: (level,) for n, level in styled.items()}
    prose = [one for n, one in paragraphs.items() if n not in styled and _is_sentence(one)]
    is_bold_usual = 2 * sum(one.is_bold for one in prose) > len(prose) > 2
    for n, one in paragraphs.items():
        is_large = one.size >= body_size * _LARGER
        is_bold = one.is_bold and one.size >= body_size and not is_bold_usual
        is_term = _is_question(one) and not is_large
        if n in styled or is_term or not _may_be_heading(one):
            continue
        if is_large or is_bold or _chinese_depth(one):
            alike = [level for level, size in sizes.items() if level and one.size >= size]
            ranks[n] = (
                (min(alike),) if alike and is_large and not one.is_framed else _rank_by_look(one)
            )
    return ranks


def _rank_by_look(paragraph: WordParagraph) -> Rank:
    numbered = _DECIMAL_NUMBER.match(paragraph.label or paragraph.words)
    depth = numbered[0].count(".") if numbered else paragraph.depth or 0
    is_centred = paragraph.format.get("jc") == "center"
    is_capitals = paragraph.words.isupper() and len(paragraph.words) > 5 and not numbered
    depth = depth or _chinese_depth(paragraph)
    return TERM_LEVEL, paragraph.is_framed, -paragraph.size, not is_centred, depth, not is_capitals


def _chinese_depth(paragraph: WordParagraph) -> int:
    text = paragraph.label or paragraph.words
    return next((n for n, form in enumerate(_CHINESE_NUMBERS, 1) if form.match(text)), 0)


def _is_sentence(paragraph: WordParagraph) -> bool:
    """A contract's "7. Termination." in bold is none."""
    is_titled = paragraph.is_bold and _NUMBERED_TITLE.fullmatch(paragraph.text(unspelled))
    return paragraph.words.endswith(_SENTENCE_ENDS) and not is_titled


def _is_question(paragraph: WordParagraph) -> bool:
    return paragraph.words.endswith(_QUESTION_MARKS) and len(paragraph.words) <= _LONGEST_HEADING


def _is_name(paragraph: WordParagraph) -> bool:
    """Short and no sentence, and none of a caption, a label, or a value such as "Total: $500"."""
    words = paragraph.words
    is_caption = "caption" in paragraph.styles or _CAPTION.match(words) or words[:1] in "(（"
    _, *values = re.split("[:：]", words)
    return (
        len(words) <= _LONGEST_UNSTYLED
        and any(map(str.isalpha, words))
        and not (_is_sentence(paragraph) or REMARK.fullmatch(words) or UNITS.match(words))
        and not (is_caption and not _chinese_depth(paragraph))
        and not any(is_amount(word) for value in values for word in value.split())
    )


def _may_be_heading(paragraph: WordParagraph) -> bool:
    is_bullet = paragraph.depth is not None and not any(map(str.isalnum, paragraph.label))
    return _is_name(paragraph) and not is_bullet and not paragraph.words.endswith(_COLONS)


def _is_content(paragraph: WordParagraph, is_empty: bool) -> bool:
    """Contracts set their clauses in heading styles, and no passage holds a heading's own text."""
    if len(paragraph.words) > _LONGEST_HEADING:
        return True
    is_sentence = _is_sentence(paragraph)
    if is_empty:
        is_unstyled = styled_level(paragraph) is None
        return is_unstyled or is_sentence or any(map(str.isdigit, paragraph.words))
    return is_sentence and len(paragraph.words) > _LONGEST_UNSTYLED // 3


def _terms(blocks: Sequence[WordBlock], found: Sequence[Place]) -> Iterator[tuple[int, Place]]:
    """A term's section ends at the next term, or with the indented text or list below it."""
    questions = sum(isinstance(one, WordParagraph) and _is_question(one) for one in blocks)
    opened: list[tuple[int, int] | None] = []  # each term's inset, if its text is further in
    for n, block in enumerate(blocks):
        if found[n] != Place():
            opened = []
        if found[n] != Place() or isinstance(block, WordTable) or block.is_boxed:
            continue
        was_open = len(opened)
        while opened and opened[-1] is not None and _inset(block) <= opened[-1]:
            opened.pop()
        if opened[-1:] == [None] and block.is_bold and not REMARK.fullmatch(block.words):
            opened.pop()  # in a list of questions, one may be put as a statement
        following = blocks[n + 1] if n + 1 < len(blocks) and found[n + 1] == Place() else None
        if following and _is_unindented_term(block, following, has_questions=questions > 1):
            opened = [*(inset for inset in opened if inset is not None), None]
        elif isinstance(following, WordParagraph) and is_indented_term(block, following):
            opened.append(_inset(block))
        else:
            yield n, Place(closes=TERM_LEVEL + len(opened) if len(opened) < was_open else 0)
            continue
        yield n, Place(TERM_LEVEL + len(opened) - 1)


def _inset(paragraph: WordParagraph) -> tuple[int, int]:
    # Pandoc's style for the text below a term has no indent.
    indent = paragraph.indent + (paragraph.styles[:1] == ["definition"])
    return indent, -1 if paragraph.depth is None else paragraph.depth


def _is_unindented_term(one: WordParagraph, following: WordBlock, has_questions: bool) -> bool:
    if isinstance(following, WordParagraph) and (following.is_bold or _is_question(following)):
        return False
    if _is_question(one):  # a lone one in plain type is rhetorical
        return one.is_bold or has_questions
    return _is_name(one) and one.is_bold and one.words.endswith(_COLONS)


def is_indented_term(one: WordParagraph, following: WordParagraph) -> bool:
    if not _is_name(one) or one.words.endswith(_COLONS) or following.is_boxed:
        return False
    if not one.label and (one.depth, following.depth) != (None, None):
        return False  # a bullet, or a line above a list
    return _inset(following) > _inset(one) and len(following.words) > len(one.words)
