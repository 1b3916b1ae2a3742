"""Which paragraphs of a Word file are code, and which are contents or an index."""

import re
from collections.abc import Sequence
from itertools import pairwise

from engine.sources.readers.word_body import WordBlock, WordParagraph, WordTable
from engine.sources.readers.word_headings import is_indented_term, styled_level
from engine.sources.readers.word_runs import Piece, text_of, unspelled
from engine.values import TextKind

_LISTING_STYLE = re.compile(r"(?:toc|index|contents) ?(?:\d|heading)|table of (?:figures|auth).*")
_PAGE_NUMBER = re.compile(r"(?:\t|[.…·]{3})[\s.…·]*\d+\s*$")
_CODE_STYLE = re.compile(r"\b(?:code|preformatted|verbatim)\b(?! of)|sourcecode|代码")
_MONOSPACED = re.compile(r"courier|consol|menlo|monaco|\bmono\b|\bcode\b", re.IGNORECASE)


def text_kinds(blocks: Sequence[WordBlock]) -> list[TextKind]:
    paragraphs = [block for block in blocks if isinstance(block, WordParagraph) and block.words]
    titles = {one.text(unspelled).casefold() for one in paragraphs}
    prose = [one for one in paragraphs if one.words.endswith((".", "。"))] or paragraphs
    # Some documents are typed in such a font throughout.
    is_typed = 2 * sum(map(_is_monospaced, prose)) > len(prose)

    # In a manual, the name of a setting above its description is a term.
    terms = {
        id(one)
        for one, following in pairwise(paragraphs)
        if _is_monospaced(one)
        and not _is_monospaced(following)
        and is_indented_term(one, following)
    }

    def kind(block: WordBlock) -> TextKind:
        if isinstance(block, WordTable) or id(block) in terms:
            return TextKind.TEXT
        if block.is_listing or _is_entry(block, titles):
            return TextKind.NAVIGATION
        is_code = any(map(_CODE_STYLE.search, block.styles[:1])) or (
            _is_monospaced(block) and not is_typed and block.depth is None
        )
        return TextKind.CODE if is_code and styled_level(block) is None else TextKind.TEXT

    return [kind(block) for block in blocks]


def _is_entry(paragraph: WordParagraph, titles: set[str]) -> bool:
    """In a table of contents that was typed, a line is another paragraph and a page number."""
    if any(map(_LISTING_STYLE.fullmatch, paragraph.styles[:1])):
        return True
    title, *page = _PAGE_NUMBER.split(text_of(paragraph.inlines, unspelled)[-300:])
    return bool(page) and " ".join(title.rstrip(".…· ").casefold().split()) in titles


def _is_monospaced(paragraph: WordParagraph) -> bool:
    pieces = paragraph.pieces or [one for one in paragraph.inlines if isinstance(one, Piece)]
    fonts = {piece.format.get("rFonts.ascii", "") for piece in pieces}
    return bool(fonts) and all(map(_MONOSPACED.search, fonts))
