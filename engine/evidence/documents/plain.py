"""Markdown, text and source code. Their text is stored as written."""

import re
from itertools import accumulate

from markdown_it import MarkdownIt

from engine.evidence.documents.document import Block, Document, Outline, Paragraph, date_in, decode
from engine.evidence.sentences import LIST_MARK, PARAGRAPH, one_line, trimmed

_MARKDOWN = MarkdownIt("commonmark").enable("table").disable("inline")
_MARKDOWN_BLOCKS = {
    "heading_open",
    "paragraph_open",
    "fence",
    "code_block",
    "html_block",
    "tr_open",
}
# Front matter and comments, which a reader of the page never sees.
_UNSEEN = re.compile(r"\A---\n\w[\w-]*:.*?\n---\n|^<!--.*?-->", re.DOTALL | re.MULTILINE)
_SETTING = re.compile(r"""^(\w+): *["']?(.*?)["']? *$""", re.MULTILINE)


def read_markdown(data: bytes) -> Document:
    return markdown_document(decode(data))


def markdown_document(written: str) -> Document:
    hidden = _UNSEEN.match(written)
    meta = dict(_SETTING.findall(hidden[0] if hidden else ""))
    text = _UNSEEN.sub("", written)
    line_starts = list(accumulate((len(line) + 1 for line in text.split("\n")), initial=0))
    tokens = _MARKDOWN.parse(text)
    outline = Outline()
    title = ""
    for index, token in enumerate(tokens):
        if token.type not in _MARKDOWN_BLOCKS or token.map is None:
            continue
        start, end = trimmed(text, line_starts[token.map[0]], line_starts[token.map[1]])
        if token.type == "heading_open":
            heading = one_line(tokens[index + 1].content)
            title = title or (heading if token.tag == "h1" else "")
            outline.add(start, end, Paragraph(heading, is_heading=True))
        else:
            in_list = token.level > 0 or token.type != "paragraph_open"
            outline.add(start, end, Paragraph(one_line(text[start:end]), in_list=in_list))
    return Document(
        title,
        text,
        tuple(outline.blocks),
        url=meta.get("url") or meta.get("source", ""),
        author=meta.get("publisher") or meta.get("author", ""),
        published=date_in(meta.get("date", "")),
    )


def read_text(data: bytes) -> Document:
    return text_document(decode(data))


def text_document(text: str) -> Document:
    outline = Outline()
    for found in PARAGRAPH.finditer(text):
        paragraph = Paragraph(one_line(found[0]), in_list=bool(LIST_MARK.match(found[0])))
        outline.add(*trimmed(text, *found.span()), paragraph)
    return Document("", text, tuple(outline.blocks))


def read_code(data: bytes) -> Document:
    text = decode(data)
    blocks = (Block(*trimmed(text, *found.span())) for found in PARAGRAPH.finditer(text))
    line_starts = accumulate((len(line) + 1 for line in text.split("\n")[:-1]), initial=0)
    return Document("", text, tuple(blocks), tuple(line_starts))
