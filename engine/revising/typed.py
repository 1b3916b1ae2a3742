"""Markdown that a person has edited, as blocks of bare text."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from engine.deliverables.values import Layout
from engine.text.statements import without_citations

_MARKDOWN = MarkdownIt("js-default")
_STRESSED = ("strong", "em")


@dataclass(frozen=True)
class Line:
    text: str
    opening: str = ""
    """The label of code's own with which it began."""


@dataclass(frozen=True)
class Block:
    layout: Layout | None
    """None for a heading."""
    rows: list[list[Line]] = field(default_factory=list)
    info: str = ""

    @property
    def text(self) -> str:
        return self.rows[0][0].text


def stressed_in(markdown: str) -> set[str]:
    nodes = SyntaxTreeNode(_MARKDOWN.parse(markdown)).walk()
    return {_text(node, ()) for node in nodes if node.type in _STRESSED}


def blocks_of(markdown: str, furniture: Collection[str] = ()) -> list[Block]:
    """Without the title, the citations, and any stressed span that is among the `furniture`."""
    nodes = SyntaxTreeNode(_MARKDOWN.parse(markdown)).children
    return list(_blocks(nodes[bool(nodes) and nodes[0].tag == "h1" :], furniture))


def _blocks(nodes: Sequence[SyntaxTreeNode], furniture: Collection[str]) -> Iterator[Block]:
    for node in nodes:
        lines = [_line(one, furniture) for one in node.walk() if one.type == "inline"]
        if node.type == "blockquote":
            yield from _blocks(node.children, furniture)
        elif node.type in ("fence", "code_block"):
            yield Block(Layout.CODE, [[Line(node.content.rstrip("\n"))]], node.info.strip())
        elif node.type == "table":
            width = len(node.children[0].children[0].children)
            yield Block(Layout.TABLE, [lines[n : n + width] for n in range(0, len(lines), width)])
        elif node.type.endswith("_list"):
            yield Block(Layout.LIST, [[line] for line in lines if line.text])
        elif lines and lines[0].text:
            yield Block(None if node.type == "heading" else Layout.PROSE, [lines])


def _line(inline: SyntaxTreeNode, furniture: Collection[str]) -> Line:
    first = next((node for node in inline.children if node.type != "text" or node.content), None)
    opening = _text(first, ()) if first and first.type in _STRESSED else ""
    return Line(without_citations(_text(inline, furniture)), opening * (opening in furniture))


def _text(node: SyntaxTreeNode, furniture: Collection[str]) -> str:
    if node.type.endswith("break"):
        return " "
    if not node.children:
        return "" if node.is_nested else node.content
    text = "".join(_text(child, furniture) for child in node.children)
    return " " if node.type == "s" or (node.type in _STRESSED and text in furniture) else text
