"""The same look, written as other authors and programs write it, reads the same."""

import pytest
from lxml import etree

from engine.sources.readers import read_document
from engine.sources.readers.article import read_article
from engine.sources.readers.slide_graphics import chart
from engine.values import TextKind
from tests import word_files as word
from tests.open_documents import odf_part, open_document

PROSE = "<p>The wardens walk each path every morning, and write down what the night has left.</p>"


def read(markup, name="a.html"):
    return read_document(name, markup.encode())


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ('62<span style="position:relative;bottom:.5em">3</span>', "62^3"),
        ('62<span style="transform:translateY(-4px)">3</span>', "62^3"),
        ('62<span class="align-super">3</span>', "62^3"),
        ('62<a href="notes.html#n3">3</a>', "62^3"),
        ("$19<small>99</small>", "$19^99"),
        ('<span style="font-size:80%">6</span><span style="font-size:80%">2</span>', "62"),
        ('<span style="margin-right:1em">7.2</span>60 days', "7.2; 60 days"),
        ('12<span style="margin-left:.25em">345</span>', "12345"),
        ('<span style="display:flex;gap:1em"><i>Plan 2</i><i>450</i></span>', "Plan 2; 450"),
        ('<span class="d-none">7001</span>42', "42"),
        ('<span class="hidden md:inline">about </span>42', "about 42"),
        ('<span class="sr-only">7001</span>42', "42"),
        ('<span aria-hidden="true">9</span><span>9 badges</span>', "9; 9 badges"),
        ('<span style="opacity:0">7001</span>42', "42"),
        ('<span style="opacity:0">fading in</span>', "fading in"),
    ],
)
def test_figures_that_look_apart_stay_apart(written, shown):
    assert read(f"<p>It is {written} here.</p>").text == f"It is {shown} here."


@pytest.mark.parametrize(("more", "is_read"), [("", False), ("transition:all 1s", True)])
def test_a_box_without_height_is_read_only_if_it_slides_open(more, is_read):
    html = f'<div style="max-height:0;overflow:hidden;{more}">It was 900.</div>{PROSE}'
    assert ("900" in read(html).text) == is_read


def test_a_column_that_its_col_hides_is_left_out():
    html = """<table><col><col style="visibility:collapse"><col>
        <tr><th rowspan=2>Item<th colspan=2>Crowns<tr><th>Cost<th>Price
        <tr><td>Rope<td>311<td>450</table>"""
    assert read(html).text == "| Item | Crowns Price |\n| Rope | 450 |"


def test_two_unmarked_rows_of_headers_head_a_table_of_words():
    html = """<table><tr><td rowspan=2>Site<td colspan=2>Contact<tr><td>Name<td>Role
        <tr><td>Alder<td>Ann<td>warden</table>"""
    assert read(html).blocks[0].lead == "| Site | Contact Name | Contact Role |"


@pytest.mark.parametrize(
    "icon", ['<svg><use href="#i-check"/></svg>', '<img src="a/tick.png">', '<b class="y"></b>']
)
def test_an_icon_without_a_label_gives_its_sign(icon):
    html = f"""<style>.y::before {{ content: "\\2713" }}</style>
        <table><tr><th>Feature<th>Basic<tr><td>Backups<td>{icon}</table>"""
    assert "| Backups | ✓ |" in read(html).text


@pytest.mark.parametrize(
    "title",
    ["<p><font size=5>Refunds?</font></p>", "<input type=checkbox><label>Refunds?</label>"],
)
def test_a_large_line_or_a_label_that_unfolds_heads_its_text(title):
    assert read(f"<div>{title}{PROSE}</div>").blocks[-1].heading == "Refunds?"


def test_a_line_that_is_only_a_link_stays_in_a_file_as_navigation():
    document = read(f'{PROSE}<p><a href="c.pdf">Claim form</a></p>')
    assert document.text.endswith("Claim form")
    assert document.blocks[-1].kind == TextKind.NAVIGATION


def test_a_short_web_page_keeps_its_filled_form():
    form = "<form><div>Holder <input value=Ann></div><div>Berth <input value=B12></div></form>"
    assert "Berth B12" in read_article(f"<h1>Permit</h1>{PROSE}{form}{PROSE}").text


@pytest.mark.parametrize(
    ("top", "label", "headers"),
    [
        ("Exported by,Ann\nPort,Cargo", "Alder", "| Port | Cargo |"),
        ("导出人,张三\n港口,货量", "东港", "| 港口 | 货量 |"),
        ("Station,Alder\nMonth,Rain", "2024-01", "| Month | Rain |"),
        ("Station,Alder\nMonth,Rain", "March", "| Month | Rain |"),
        ("Station,4471\nHeight,120\nTime,Level", "08:00", "| Time | Level |"),
        ("Station,Alder\nDepth,Warmth\n0,9\n5,8\n10,7", "Mean", "| Depth | Warmth |"),
        ("Time,Level\ns,m", "08:00", "| Time | Level |"),
        ("Dose,Response\nControl,Absent\n2,9", "5", "| Dose | Response |"),
        ("Port,Cargo\nCedar,Closed", "Alder", "| Port | Cargo |"),
    ],
)
def test_two_columns_get_their_own_headers(top, label, headers):
    assert read(f"{top}\n{label},120\n{label},340", "a.csv").blocks[-1].lead.endswith(headers)


def test_a_whole_number_stays_apart_from_the_fraction_after_it():
    above, below = (f"<r><t>{digit}</t></r>" for digit in "34")
    fraction = f"""<oMath xmlns="http://schemas.openxmlformats.org/officeDocument/2006/math"
        ><f><num>{above}</num><den>{below}</den></f></oMath>"""
    data = word.docx(word.para(word.run("Add 2"), fraction, word.run(" cups.")))
    assert read_document("a.docx", data).text == "Add 2 3/4 cups."


def test_a_slides_chart_has_its_values_as_their_labels_show_them():
    root = etree.fromstring(
        """<chart><ser><dLbls><numFmt formatCode="0%" sourceLinked="0"/><showVal val="1"/></dLbls>
        <val><pt idx="0"><v>0.38</v></pt></val></ser></chart>"""
    )
    assert chart(root)[-1].rows[-1].cells[1] == "38%"


@pytest.mark.parametrize(("style", "shown"), [("share", "38%"), ("plain", "0.38")])
def test_an_open_documents_chart_keeps_its_percentages(style, shown):
    cell = '<table:table-cell office:value="{0}"><text:p>{0}</text:p></table:table-cell>'.format
    rows = "".join(
        f"<table:table-row>{cell(label)}{cell(value)}</table:table-row>"
        for label, value in (("Cost", "Share"), ("Fuel", 0.38))
    )
    drawn = odf_part(
        f"""<office:automatic-styles><style:percentage-style style:name="N1"/>
        <style:style style:name="share" style:family="chart" style:data-style-name="N1"/>
        </office:automatic-styles><chart:chart><chart:series chart:style-name="{style}"
        chart:values-cell-range-address="local-table.$B$2"/><table:table>{rows}</table:table>
        </chart:chart>"""
    )
    body = '<text:p><draw:frame><draw:object xlink:href="./c"/></draw:frame></text:p>'
    data = open_document(body, parts={"c/content.xml": drawn})
    assert f"| Fuel | {shown} |" in read_document("a.odt", data).text
