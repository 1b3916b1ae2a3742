"""A Word file with real headings, lists and tables, and a bookmark at each citation's entry."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from io import BytesIO

import docx
from docx.document import Document as WordDocument
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Emu, Mm, Pt, RGBColor
from docx.table import Table as WordTable
from docx.text.paragraph import Paragraph as WordParagraph
from lxml.etree import _Element

from engine.formats.columns import Band, bands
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
)

_WIDTH, _CELL_MARGINS = Mm(170), Mm(4)
_ACCENT, _LOSS = "245C8F", "A82A25"
_CHART_SHARES = (0.18, 0.52, 0.3)
_LISTS = ("Normal", "ListBullet", "ListBullet2", "ListBullet3")
_EAST_ASIAN = {"ja": "ja-JP", "ko": "ko-KR"}
_MAX_PROPERTY_CHARACTERS = 255


def as_docx(document: Document) -> bytes:
    file, buffer = docx.Document(), BytesIO()
    _describe(file, document)
    _set_page(file, document.imprint)
    _set_styles(file)
    file.add_heading(document.title, 0)
    _write(file, document.blocks, depth=0)
    file.save(buffer)
    return buffer.getvalue()


def _describe(file: WordDocument, document: Document) -> None:
    about = file.core_properties
    about.title, about.language = document.title[:_MAX_PROPERTY_CHARACTERS], document.language
    about.author, about.comments = "Deepthink", ""
    about.created = about.modified = datetime.now(UTC)
    # Word picks the font for Chinese characters by these, and the template's say Japanese.
    for language in (
        *file.styles.element.xpath("w:docDefaults//w:lang"),
        *file.settings.element.xpath("w:themeFontLang"),
    ):
        language.set(qn("w:val"), document.language)
        language.set(qn("w:eastAsia"), _EAST_ASIAN.get(document.language, "zh-CN"))


def _set_page(file: WordDocument, imprint: str) -> None:
    page = file.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = Mm(20)
    footer = page.footer.paragraphs[0]
    footer.add_run(f"{imprint} · ")
    footer._p.append(_element("fldSimple", instr="PAGE"))


def _set_styles(file: WordDocument) -> None:
    styles = file.styles
    styles["Normal"].font.name = "Calibri"
    styles["Title"].font.size, styles["Footer"].font.size = Pt(20), Pt(8)
    styles.add_style("Citation", WD_STYLE_TYPE.CHARACTER).font.color.rgb = RGBColor.from_string(
        _ACCENT
    )
    for name, font, space in (("Cell", "Calibri", 2), ("Code", "Consolas", 6)):
        style = styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.font.name, style.font.size = font, Pt(9)
        style.paragraph_format.space_before = style.paragraph_format.space_after = Pt(space)
        style.paragraph_format.line_spacing = 1


def _write(file: WordDocument, blocks: Iterable[Block], depth: int) -> None:
    for block in blocks:
        match block:
            case Heading():
                file.add_heading(block.text, 1)
            case Paragraph():
                style = _LISTS[min(depth, len(_LISTS) - 1)]
                _fill(_styled(file.add_paragraph(), style), block.runs)
            case Bullets():
                _write(file, (one for item in block.items for one in item), depth + 1)
            case Table():
                for band in bands(block):
                    _write_band(file, band)
            case Chart():
                _write_chart(file, block.bars)
            case Code():
                file.add_paragraph(block.text, "Code")


def _fill(paragraph: WordParagraph, line: Line, bold: bool = False) -> None:
    for run in line:
        written = paragraph.add_run(run.text)
        written.bold, written.italic = run.bold or bold or None, run.italic or None
        if run.opens or run.address:
            written._r.style, link = "Citation", _link(paragraph, run)
            paragraph._p.append(link)
            link.append(written._r)
        elif run.entry:
            number = str(run.entry)
            written._r.addprevious(_element("bookmarkStart", id=number, name=f"cite_{number}"))
            written._r.addnext(_element("bookmarkEnd", id=number))


def _link(paragraph: WordParagraph, run: Run) -> _Element:
    if run.opens:
        return _element("hyperlink", anchor=f"cite_{run.opens}")
    target = paragraph.part.relate_to(run.address, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
    return OxmlElement("w:hyperlink", {qn("r:id"): target})


def _write_band(file: WordDocument, band: Band) -> None:
    table = _table(file, band.shares, "Table Grid")
    for number, row in enumerate(band.rows):
        for paragraph, line in zip(_add_row(table), row, strict=True):
            _fill(paragraph, line, bold=number == 0)
            paragraph.paragraph_format.keep_with_next = number == 0 or None
    table.rows[0]._tr.get_or_add_trPr().append(_element("tblHeader"))


def _write_chart(file: WordDocument, bars: Iterable[Bar]) -> None:
    table = _table(file, _CHART_SHARES, "Normal Table")
    for bar in bars:
        if bar.series:
            name = table.add_row().cells
            paragraph = _styled(name[0].merge(name[-1]).paragraphs[0], "Cell")
            paragraph.paragraph_format.keep_with_next = True
            _fill(paragraph, (Run(bar.series, bold=True),))
        period, shape, figure = _add_row(table)
        period.add_run(bar.period)
        _shade(shape, bar)
        _fill(figure, bar.figure)


def _shade(paragraph: WordParagraph, bar: Bar) -> None:
    """A shaded paragraph between two indents is a bar that every word processor can draw."""
    room = _WIDTH * _CHART_SHARES[1] - _CELL_MARGINS
    if bar.length:
        fill = _LOSS if bar.is_loss else _ACCENT
        paragraph._p.get_or_add_pPr().append(_element("shd", val="clear", fill=fill))
    paragraph.paragraph_format.left_indent = Emu(round(room * bar.left))
    paragraph.paragraph_format.right_indent = Emu(round(room * (1 - bar.left - bar.length)))


def _table(file: WordDocument, shares: Sequence[float], style: str) -> WordTable:
    table: WordTable = file.add_table(0, len(shares), style)
    table.autofit = False
    for column, share in zip(table.columns, shares, strict=True):
        column.width = Emu(round(_WIDTH * share))
    file.add_paragraph(style="Cell")  # Word joins two tables that touch
    return table


def _add_row(table: WordTable) -> list[WordParagraph]:
    return [_styled(cell.paragraphs[0], "Cell") for cell in table.add_row().cells]


def _styled(paragraph: WordParagraph, style_id: str) -> WordParagraph:
    """By name, python-docx reads through every style each time, which takes most of an export."""
    paragraph._p.style = style_id
    return paragraph


def _element(name: str, /, **attributes: str) -> _Element:
    return OxmlElement(f"w:{name}", {qn(f"w:{key}"): value for key, value in attributes.items()})
