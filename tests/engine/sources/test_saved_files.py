"""Files as Word, Excel, scanners and static sites really save them."""

import re
from io import BytesIO
from zipfile import ZipFile

import docx
import openpyxl
import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from engine.audit.formats import read_report
from engine.errors import Unreadable
from engine.sources.readers import read_document

NOTES = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/footnotes"


def saved(document):
    document.save(buffer := BytesIO())
    return buffer.getvalue()


def run(text, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def word(runs, note=""):
    document = docx.Document()
    document.element.body.insert(0, parse_xml(f"<w:p {nsdecls('w')}>{runs}</w:p>"))
    notes = f'<w:footnotes {nsdecls("w")}><w:footnote w:id="1"><w:p>{run(note)}</w:p></w:footnote>'
    part = Part(PackURI("/word/footnotes.xml"), "text/xml", f"{notes}</w:footnotes>".encode())
    document.part.relate_to(part, NOTES)
    return saved(document)


def rezipped(data, change):
    with ZipFile(BytesIO(data)) as source, ZipFile(buffer := BytesIO(), "w") as copy:
        for name in source.namelist():
            if content := change(name, source.read(name)):
                copy.writestr(name, content)
    return buffer.getvalue()


def scan():
    canvas = Canvas(buffer := BytesIO())
    for number in (1, 2):
        canvas.drawImage(ImageReader(Image.new("L", (8, 8))), 0, 0, 595, 842)
        canvas.drawString(50, 20, f"Scanned with a phone, page {number}")
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return saved(book)


@pytest.mark.parametrize(
    ("middle", "read"),
    [
        (f"<w:del>{run('9')}</w:del><w:ins>{run('5')}</w:ins>", "5"),
        (run("9", "<w:strike/>") + run("5"), "5"),
        (run("9", "<w:vanish/>") + run("5", '<w:vanish w:val="0"/>'), "5"),
        (run("10") + run("6", '<w:vertAlign w:val="superscript"/>'), "10^6"),
        ('<w:r><w:sym w:font="Symbol" w:char="F0B1"/></w:r>' + run("5"), "±5"),
    ],
)
def test_word_text_is_what_its_reader_sees(middle, read):
    text = read_document("a.docx", word(run("It is ") + middle + run(" m."))).text
    assert text.strip() == f"It is {read} m."


def test_a_word_footnote_follows_its_sentence():
    data = word(run("Sales grew.") + '<w:r><w:footnoteReference w:id="1"/></w:r>', "Unaudited.")
    assert read_document("a.docx", data).text == "Sales grew. [Footnote: Unaudited.]"
    assert [p.text for p in read_report("a.docx", data)] == ["Sales grew.[^1]", "[^1] Unaudited."]


def test_a_workbook_without_properties_has_no_date():
    data = rezipped(workbook(["a"], [1]), lambda name, xml: "core.xml" not in name and xml)
    assert read_document("a.xlsx", data).published is None


@pytest.mark.parametrize(
    "front", ["---\n# about\ntitle: Log\ndate: 5 March 2024\n---", '+++\ndate = "2024-03-05"\n+++']
)
def test_markdown_is_read_without_what_its_page_hides(front):
    written = f"{front}\nIt is ~~slow~~<!-- or is it? -->fast. Write `<!-- x -->` to hide."
    document = read_document("a.md", written.encode())
    assert document.text.strip() == "It is fast. Write `<!-- x -->` to hide."
    assert document.published == "2024-03-05"


def test_text_between_two_rules_is_no_front_matter():
    assert "It is fast." in read_document("a.md", b"---\nIt is fast.\n\n---\nMore.").text


def test_html_goes_on_after_its_closing_tags():
    assert "Second." in read_document("a.html", b"<p>First.</p></body></html><p>Second.</p>").text


def strict(name, xml):
    usual = rb"schemas.openxmlformats.org/(officeDocument|wordprocessingml)/2006"
    return re.sub(usual, rb"purl.oclc.org/ooxml/\1", xml)


def test_strict_open_xml_is_read():
    assert read_document("a.docx", rezipped(word(run("Text.")), strict)).text == "Text."


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.pdf", scan, "pages 1-2 are scanned"),
        ("a.csv", lambda: b'a,b\n1,2\n3,"four\n5,6\n', "left open in row 3"),
    ],
)
def test_a_file_that_would_be_misread_is_refused_with_its_cause(name, make, cause):
    with pytest.raises(Unreadable, match=cause):
        read_document(name, make())


@pytest.mark.parametrize(
    ("name", "text"), [("a.md", "```markdown\nIt is fast.\n```\n"), ("a.txt", "    It is fast.")]
)
def test_a_report_that_was_pasted_from_a_chat_or_indented_is_prose(name, text):
    assert [paragraph.text for paragraph in read_report(name, text.encode())] == ["It is fast."]


def test_a_whole_book_is_not_audited():
    with pytest.raises(Unreadable, match="audit it in parts"):
        read_report("a.md", b"It is fast. " * 90_000)
