"""Markdown, which is stored as written, except for tables, footnotes and the HTML in it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from markdown_it import MarkdownIt
from markdown_it.token import Token

from engine.sources.document import REMARK, TERM_LEVEL, Document, Paragraph
from engine.sources.readers.dates import loose_date
from engine.sources.readers.html import html_parts
from engine.sources.readers.html_tree import BLOCKS, parse_html
from engine.sources.readers.markdown_source import as_rendered, front_matter
from engine.sources.readers.plain import Span, heading, line_starts, spanned_document, text_spans
from engine.sources.tables.typed import barred_grid
from engine.text.decoding import decode
from engine.text.sentences import one_line, trimmed
from engine.values import TextKind

_MARKDOWN = MarkdownIt("commonmark").enable("table").disable("inline")
_BLOCKS = {"heading_open", "paragraph_open", "fence", "code_block", "html_block", "table_open"}
# Other tags are a site's own components, with Markdown inside.
_HTML = re.compile(rf"</?(?:{'|'.join(BLOCKS)}|script|style|a|img|br|picture)[\s/>]", re.I)
_TABLE_TAG = re.compile(r"<(/?)table\b[^<>]*>", re.IGNORECASE)
_HEADING_MARKUP = re.compile(r"\{ ?[#:.][^{}]*\}$|</?a\b[^<>]*>|\*\*|`|!?\[([^\[\]]*)\]\([^()]*\)")
_LOCAL_LINK = re.compile(r"(?:[-*+]|\d+\.) +\[[^\[\]]+\]\((?!\w+:)[^()]*\)")
_BOLD_LINE = re.compile(r"(\*\*|__)([^*\n]{1,200}[^*.:!。：\n])\1")
_DEFINED = re.compile(r"([^:\n][^\n]{0,200})\n\n?(?=: +\S)")
_CONTAINER = re.compile(r"(?:!!!|\?\?\?\+?|===) ")


def read_markdown(data: bytes) -> Document:
    return markdown_document(decode(data))


def markdown_document(written: str) -> Document:
    meta, text = front_matter(written), as_rendered(written)
    tokens = _MARKDOWN.parse(text)
    text = _renumbered(text, tokens)
    spans = list(_spans(text, tokens))
    titles = (p.text for _, _, p, _ in spans if isinstance(p, Paragraph) and p.level == 1)
    return replace(
        spanned_document(text, spans),
        title=one_line(next(titles, meta.get("title", ""))),
        url=meta.get("url") or meta.get("source", ""),
        author=meta.get("publisher") or meta.get("author", ""),
        published=loose_date(meta.get("date", "")),
    )


def _renumbered(text: str, tokens: Sequence[Token]) -> str:
    """A list may be written with "1." on every item."""
    lines = text.split("\n")
    lists: dict[int, list[Token]] = {}
    for token in tokens:
        if token.type == "ordered_list_open":
            lists[token.level + 1] = []
        elif token.type == "list_item_open" and token.info and token.map:
            items = lists[token.level]
            if items and token.info == items[0].info:
                number = str(int(token.info) + len(items))
                lines[token.map[0]] = lines[token.map[0]].replace(token.info, number, 1)
            items.append(token)
    return "\n".join(lines)


def _spans(text: str, tokens: Sequence[Token]) -> Iterator[Span]:
    starts, done = line_starts(text), 0
    is_contained = is_defining = False
    for index, token in enumerate(tokens):
        if token.type not in _BLOCKS or token.map is None:
            continue
        start, end = trimmed(text, max(starts[token.map[0]], done), starts[token.map[1]])
        if start >= end:
            continue
        written, is_top = text[start:end], not token.level and token.type != "code_block"
        if is_top and is_defining and not written.startswith(": "):
            yield Span(start, start, Paragraph("", TERM_LEVEL + 1))
            is_defining = False
        if token.type == "heading_open":
            title = _HEADING_MARKUP.sub(r"\1", tokens[index + 1].content)
            yield Span(start, end, heading(title, int(token.tag[1])))
        elif token.type == "table_open":
            yield Span(start, end, barred_grid([one.lstrip("> ") for one in written.split("\n")]))
        elif token.type == "html_block" and _HTML.match(written):
            end = _end_of_tables(text, start, end)
            yield from _html_spans(text[start:end], start, end)
        elif token.type == "code_block" and (is_contained or is_defining):
            yield from text_spans(text, start, end)  # MkDocs indents the text of a remark or a tab
        elif token.type in ("fence", "code_block"):
            yield Span(start, end, Paragraph(written, in_list=True, kind=TextKind.CODE))
        elif is_top and (term := _DEFINED.match(text, start)):
            yield Span(start, term.end(1), Paragraph(term[1], TERM_LEVEL + 1))
            yield from text_spans(text, term.end(1), end)
            is_defining = True
        else:
            yield from _paragraph(
                text, start, end, in_list=not is_top or token.type == "html_block"
            )
        is_contained = bool(_CONTAINER.match(written)) if is_top else is_contained
        done = end


def _paragraph(text: str, start: int, end: int, in_list: bool) -> Iterator[Span]:
    written = text[start:end]
    if (bold := _BOLD_LINE.fullmatch(written)) and not in_list and not REMARK.fullmatch(bold[2]):
        is_caption = text[end : end + 4].lstrip().startswith("|")
        yield Span(start, end, Paragraph(bold[2], 0 if is_caption else TERM_LEVEL))
    elif "|" in written and not in_list:
        yield from text_spans(text, start, end)
    else:
        kind = TextKind.NAVIGATION if _LOCAL_LINK.fullmatch(written) else TextKind.TEXT
        yield Span(start, end, Paragraph(one_line(written), in_list=in_list, kind=kind))


def _end_of_tables(text: str, start: int, end: int) -> int:
    """Markdown ends a piece of HTML at an empty line, even within a table."""
    depth = 0
    if _TABLE_TAG.search(text, start, end) and text.find("</table", end) > 0:
        for tag in _TABLE_TAG.finditer(text, start):
            if not depth and tag.start() >= end:
                break
            depth += -1 if tag[1] else 1
            if not depth and tag.end() >= end:
                return tag.end()
    return end


def _html_spans(html: str, start: int, end: int) -> Iterator[Span]:
    """The answer to a <summary> is often Markdown, and goes on until a later piece closes it."""
    is_open = html.count("<details") > html.count("</details")
    parts = html_parts(parse_html(html))
    while is_open and parts and isinstance(last := parts[-1], Paragraph) and not last.text:
        parts.pop()
    if "</details" in html and not is_open:
        parts.append(Paragraph("", TERM_LEVEL))
    *earlier, final = parts or [Paragraph("")]
    yield from (Span(start, start, part, is_rewritten=True) for part in earlier)
    yield Span(start, end, final, is_rewritten=True)
