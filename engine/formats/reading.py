"""Reads a version's Markdown, which never changes, into blocks."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import groupby

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.tree import SyntaxTreeNode

from engine.figures.amounts import amount_of
from engine.formats.addresses import percent_encoded
from engine.formats.values import (
    Bar,
    Block,
    Bullets,
    Chart,
    Code,
    Document,
    Heading,
    Line,
    Paragraph,
    Run,
    Table,
    text_of,
)
from engine.report.body import CHART
from engine.text.characters import printable

_CITATION = re.compile(r"\[([0-9]{1,6})\]")
_ADDRESS = re.compile(r"(https?://\S{1,600})(?=, )")  # encoded, it stays within Typst's limit
_BAR = re.compile(r"  (?P<period>.*?) +[█░]* (?P<figure>\S.*?)(?P<cited>(?: \[[0-9]{1,6}\])*) ?")


def _citation(state: StateInline, silent: bool) -> bool:
    """Brackets in anybody's text are escaped, so they never come here."""
    if not (found := _CITATION.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("citation", "", 0).content = found[1]
    state.pos = found.end()
    return True


_MARKDOWN = MarkdownIt("js-default").disable(["link", "image", "autolink", "reference"])
_MARKDOWN.inline.ruler.push("citation", _citation)


def read(markdown: str, language: str, imprint: str, cited: Collection[str] = ()) -> Document:
    """Only the locations that are `cited` become links, and never another that a text names."""
    root = SyntaxTreeNode(_MARKDOWN.parse(markdown))
    title, *rest = root.children
    reader = _Reader(root, cited)
    code = re.match(r"[a-z]{2,3}\b", language.lower().replace("_", "-"))
    return Document(
        text_of(reader.line(title)), code[0] if code else "en", imprint, reader.blocks(rest)
    )


class _Reader:
    def __init__(self, root: SyntaxTreeNode, cited: Collection[str]) -> None:
        self._cited = cited
        # An entry is an item of Sources or Calculations, which come last and lead with a number.
        items = (node for node in root.walk() if node.type == "list_item")
        openings = (next(_leaves(item), item) for item in items)
        self._entries = {int(node.content): node for node in openings if node.type == "citation"}

    def blocks(self, nodes: Iterable[SyntaxTreeNode]) -> tuple[Block, ...]:
        return tuple(map(self._block, nodes))

    def line(self, node: SyntaxTreeNode) -> Line:
        return tuple(run for leaf in _leaves(node) for run in self._linked(self._run(leaf)))

    def _block(self, node: SyntaxTreeNode) -> Block:
        match node.type:
            case "heading":
                return Heading(text_of(self.line(node)))
            case "bullet_list" | "ordered_list":
                return Bullets(tuple(self.blocks(item.children) for item in node.children))
            case "table":
                rows = (row for part in node.children for row in part.children)
                return Table(tuple(tuple(map(self.line, row.children)) for row in rows))
            case "fence" if node.info == CHART:
                return Chart(tuple(self._bars(printable(node.content))))
            case "fence" | "code_block":
                return Code(printable(node.content).rstrip("\n"))
        return Paragraph(self.line(node))

    def _run(self, leaf: SyntaxTreeNode) -> Run:
        if leaf.type == "citation":
            number = int(leaf.content)
            is_entry = self._entries.get(number) is leaf
            return Run(f"[{number}]", bold=True, entry=number) if is_entry else self._link(number)
        text = " " if leaf.type.endswith("break") else printable(leaf.content)
        return Run(text, _is_in(leaf, "strong"), _is_in(leaf, "em"))

    def _linked(self, run: Run) -> Iterator[Run]:
        for index, text in enumerate(_ADDRESS.split(run.text)):
            is_cited = index % 2 and text in self._cited
            yield replace(run, text=text, address=percent_encoded(text) if is_cited else "")

    def _link(self, number: int) -> Run:
        return Run(f"[{number}]", opens=number if number in self._entries else None)

    def _bars(self, text: str) -> Iterator[Bar]:
        """On one scale that starts at zero."""
        figures = list(_figures(text))
        values = [0.0, *(value for _, _, value in figures)]
        low, span = min(values), max(values) - min(values) or 1
        for series, own in groupby(figures, key=lambda figure: figure[0]):
            for index, (_, bar, value) in enumerate(own):
                links = (self._link(int(number)) for number in _CITATION.findall(bar["cited"]))
                figure = (Run(bar["figure"]), *(run for one in links for run in (Run(" "), one)))
                place = (min(value, 0) - low) / span, abs(value) / span
                yield Bar("" if index else series, bar["period"], figure, *place, value < 0)


def _figures(chart: str) -> Iterator[tuple[str, re.Match[str], float]]:
    """Each bar's series, its line and its value."""
    series = ""
    for line in chart.split("\n"):
        if (bar := _BAR.fullmatch(line)) and (amount := amount_of(bar["figure"])):
            yield series, bar, float(amount.value)
        else:
            series = line


def _leaves(node: SyntaxTreeNode) -> Iterator[SyntaxTreeNode]:
    leaves = (one for one in node.walk() if one.token and not one.children)
    return (leaf for leaf in leaves if leaf.content or leaf.type.endswith("break"))


def _is_in(node: SyntaxTreeNode, kind: str) -> bool:
    return node.parent is not None and (node.parent.type == kind or _is_in(node.parent, kind))
