"""EPUB books, e-mails, web archives and notebooks."""

import json
from email.message import EmailMessage
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from engine.errors import Unreadable
from engine.sources.readers import read_document


def paths(document):
    return {document.text[block.start : block.end]: block.heading for block in document.blocks}


def book(chapters, titles=(), extra=()):
    items = "".join(f'<item id="{name}" href="text/{name}.xhtml"/>' for name in sorted(chapters))
    spine = "".join(f'<itemref idref="{name}"/>' for name in chapters)
    links = "".join(f'<li><a href="text/{name}.xhtml">{title}</a></li>' for name, title in titles)
    files = {
        "META-INF/container.xml": '<container><rootfile full-path="b/book.opf"/></container>',
        "b/book.opf": "<package><metadata><title>Hedges</title><creator>Ada Lin</creator>"
        f'</metadata><manifest>{items}<item id="nav" href="nav.xhtml" properties="nav"/></manifest>'
        f"<spine>{spine}</spine></package>",
        "b/nav.xhtml": f"<html><nav><ol>{links}</ol></nav></html>",
        "b/style.css": ".c2 { vertical-align: super }",
    }
    head = '<head><title/><link href="../style.css" rel="stylesheet"/></head>'
    for name, body in chapters.items():
        if body:
            files[f"b/text/{name}.xhtml"] = f"<html>{head}<body>{body}</body></html>"
    with ZipFile(saved := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, content in (files | dict(extra)).items():
            archive.writestr(name, content)
    return saved.getvalue()


def test_a_book_s_chapters_are_its_sections_in_the_order_of_its_spine():
    chapters = {"z": "<h3>Laying</h3><p>Cut low.</p>", "a": '<p>Use 10<i class="c2">2</i>.</p>'}
    document = read_document("a.epub", book(chapters, [("z", "One"), ("a", "Stakes")]))
    assert list(paths(document).items()) == [("Cut low.", "Laying"), ("Use 10^2.", "Stakes")]
    assert (document.title, document.author) == ("Hedges", "Ada Lin")


def test_a_book_s_footnote_comes_from_another_file():
    chapters = {
        "a": '<p id="n">Cut low.<a epub:type="noteref" href="b.xhtml#n">1</a></p>',
        "b": '<aside id="n"><a href="a.xhtml#n">1</a> In winter.</aside>',
    }
    assert read_document("a.epub", book(chapters)).text == "Cut low. [Footnote: In winter.]"


def test_a_missing_chapter_is_named():
    notices = read_document("a.epub", book({"a": "<p>Cut low.</p>", "b": ""})).notices
    assert notices == ("its part b/text/b.xhtml is missing",)


def locked(name):
    listed = f'<encryption><CipherReference URI="{name}"/></encryption>'
    return book({"a": "<p>Cut low.</p>"}, extra={"META-INF/encryption.xml": listed})


def test_a_scrambled_font_is_no_drm():
    assert read_document("a.epub", locked("b/font.otf")).text == "Cut low."


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.epub", lambda: locked("b/text/a.xhtml"), "DRM"),
        ("a.epub", lambda: book({"a": "x" * 51_000_000}), "unpacks to over 50 MB"),
        ("a.epub", lambda: b"PK", "not an EPUB"),
        ("a.eml", lambda: b"\x89PNG\x00", "no sender or subject"),
        ("a.ipynb", lambda: b'{"cells": [1]}', "not a Jupyter notebook"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(name, make, cause):
    with pytest.raises(Unreadable, match=cause):
        read_document(name, make())


def mail(text="It comes in June.", **options):
    message = EmailMessage()
    message["From"], message["Subject"] = "Zoë <zoe@example.org>", "木材 order"
    message["Date"] = "Tue, 05 Mar 2024 23:30:00 -0800"
    message.set_content(text, **options)
    return message


def test_a_mail_has_its_subject_sender_date_and_richest_text():
    message = mail("It costs 9 5.")
    message.add_alternative("<p>It costs <s>9</s> 5.</p>", subtype="html")
    document = read_document("a.eml", bytes(message))
    assert (document.title, document.author) == ("木材 order", "Zoë <zoe@example.org>")
    assert document.published == "2024-03-05"
    assert document.text.endswith("order\n\nIt costs 5.")


@pytest.mark.parametrize(("text", "charset"), [("六月到货", "gb2312"), ("да", "koi8-r")])
def test_a_mail_is_read_in_its_charset(text, charset):
    assert text in read_document("a.eml", bytes(mail(text, charset=charset, cte="base64"))).text


def test_attachments_are_sections_or_else_are_named():
    message = mail()
    message.add_attachment("# Oak\n\nTen planks.", filename="list.md")
    message.add_attachment(b"\0", maintype="application", subtype="zip", filename="all.zip")
    message.add_attachment(mail("Send oak."), filename="earlier")
    document = read_document("a.eml", bytes(message))
    assert paths(document)["Ten planks."] == "list.md › Oak"
    assert paths(document)["Send oak."] == "earlier.eml"
    assert [notice.partition(":")[0] for notice in document.notices] == [
        "its attachment all.zip was not read"
    ]


def test_mails_within_mails_are_read_only_so_deep():
    message = mail()
    for _ in range(7):
        inner, message = message, mail()
        message.add_attachment(inner)
    assert "forwarded more than 5 times" in read_document("a.eml", bytes(message)).notices[0]


def test_a_web_archive_is_read_with_its_style_sheets():
    message = mail('<title>Weir</title><p>It is <b class="x">9</b>5.</p>', subtype="html")
    message.add_related(".x { display: none }", subtype="css")
    document = read_document("a.mhtml", bytes(message))
    assert (document.title, document.text) == ("Weir", "It is 5.")


def test_a_notebook_has_its_text_code_and_outputs_without_its_pictures():
    table = "<table><tr><th>Ship<th>Tons\n\n<tr><td>Alder<td>120</table>"
    outputs = [
        {"text": ["10%\r100%\n"]},
        {"data": {"text/html": [table], "text/plain": "Ship Tons"}},
        {"data": {"image/png": "QUJD" * 500, "text/plain": ["<Figure size 640x480>"]}},
        {"ename": "KeyError", "evalue": "'tons'"},
    ]
    cells = [
        {"cell_type": "markdown", "source": ["# Cargo\n", "By ship."]},
        {"cell_type": "code", "source": "# load\nships", "outputs": outputs},
    ]
    document = read_document("a.ipynb", json.dumps({"cells": cells}).encode())
    assert [(document.text[one.start : one.end], one.kind) for one in document.blocks] == [
        ("By ship.", "text"),
        ("```\n# load\nships\n```", "code"),
        ("```output\n100%\n```", "code"),
        ("| Alder | 120 |", "text"),
        ("```output\nKeyError: 'tons'\n```", "code"),
    ]
    assert set(paths(document).values()) == {"Cargo"}
