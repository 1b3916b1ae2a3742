"""A chart in two forms: as text, which any Markdown viewer shows, and as SVG."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import groupby

from engine.deliverables.values import Piece
from engine.figures.amounts import amount_of
from engine.text.sentences import one_line
from engine.values import Claim

_BLOCKS = 24
_WIDTH, _LEFT, _RIGHT, _ROW = 640, 110, 130, 24
_INK, _BAR, _LOSS = "#1e2227", "#245c8f", "#a82a25"
_NOT_XML = re.compile("[\x00-\x1f\ufffe\uffff]")


@dataclass(frozen=True)
class _Bar:
    series: str
    period: str
    text: str
    value: float
    claims: tuple[Claim, ...]


def as_text(chart: Piece, cite: Callable[[Sequence[Claim]], str]) -> str:
    bars = list(_bars(chart))
    largest = max((abs(bar.value) for bar in bars), default=0) or 1
    width = max((len(bar.period) for bar in bars), default=0)
    lines = []
    for series, own in groupby(bars, key=lambda bar: bar.series):
        lines.append(series)
        for bar in own:
            drawn = "░█"[bar.value > 0] * round(_BLOCKS * abs(bar.value) / largest)
            lines.append(f"  {bar.period:<{width}} {drawn} {bar.text} {cite(bar.claims)}")
    return "\n".join(lines)


def as_svg(chart: Piece) -> str:
    """On one scale that starts at zero."""
    bars = list(_bars(chart))
    values = [0.0, *(bar.value for bar in bars)]
    scale = (_WIDTH - _LEFT - _RIGHT) / (max(values) - min(values) or 1)
    zero, y, shapes = _LEFT - min(values) * scale, 4, []
    for series, own in groupby(bars, key=lambda bar: bar.series):
        y += _ROW + 6
        shapes.append(_text(12, y - 8, series, ' font-weight="600"'))
        for bar in own:
            left, length = zero + min(bar.value, 0) * scale, abs(bar.value) * scale
            shapes += [
                _text(_LEFT - 8, y + 14, bar.period[-14:], ' text-anchor="end"'),
                f'<rect x="{left:.1f}" y="{y}" width="{length:.1f}" height="{_ROW - 6}"'
                f' fill="{_LOSS if bar.value < 0 else _BAR}"/>',
                _text(left + length + 6, y + 14, bar.text),
            ]
            y += _ROW
    size = f'width="{_WIDTH}" height="{y + 10}"'
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {_WIDTH} {y + 10}"'
            f' font-family="sans-serif" font-size="14" fill="{_INK}">',
            f'<rect {size} fill="#fff"/>',
            *shapes,
            "</svg>\n",
        ]
    )


def _bars(chart: Piece) -> Iterator[_Bar]:
    for name, *cells in chart.rows:
        series = one_line(" ".join(sentence.text for sentence in name))
        for period, cell in zip(chart.columns[1:], cells, strict=True):
            for one in cell:
                if amount := amount_of(one.text):
                    yield _Bar(series, period, one.text, float(amount.value), one.claims)


def _text(x: float, y: int, text: str, attributes: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y}"{attributes}>{escape(_NOT_XML.sub("", text))}</text>'
