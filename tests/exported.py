"""Opens exported files as the programs that read them would."""

import csv
import ctypes
from dataclasses import dataclass
from io import BytesIO, StringIO

import docx
import lxml.html
import pypdfium2
import pypdfium2.raw as pdfium


@dataclass
class Opened:
    text: str
    jumps: list[tuple[str, str]]
    """Each citation's text, and the text where it lands."""
    addresses: list[str]

    def shows(self, words):
        """Wherever its lines break."""
        return squeezed(words) in squeezed(self.text)


def squeezed(text):
    return "".join(text.split())


def open_html(content):
    page = lxml.html.fromstring(content)
    jumps = [
        (link.text, page.get_element_by_id(link.get("href")[1:]).text_content())
        for link in page.xpath("//main//a[starts-with(@href, '#')]")
    ]
    addresses = page.xpath("//@href[not(starts-with(., '#'))] | //@src")
    return Opened(page.body.text_content(), jumps, addresses)


def open_docx(content):
    file = docx.Document(BytesIO(content))
    body = file.element.body
    jumps = [
        (link.text, body.xpath(f"//w:p[w:bookmarkStart/@w:name='{link.anchor}']")[0].text)
        for link in body.xpath("//w:hyperlink[@w:anchor]")
    ]
    addresses = [one.target_ref for one in file.part.rels.values() if one.is_external]
    return Opened("\n".join(line.text for line in body.xpath("//w:p")), jumps, addresses)


def open_pdf(content):
    file = pypdfium2.PdfDocument(content)
    texts = [page.get_textpage() for page in file]
    opened = Opened("\n".join(text.get_text_bounded() for text in texts), [], [])
    for text in texts:
        for link in _links(text.page):
            if target := pdfium.FPDFLink_GetDest(file, link):
                pdfium.FPDFLink_GetAnnotRect(link, box := pdfium.FS_RECTF())
                label = text.get_text_bounded(box.left + 1, box.bottom, box.right - 1, box.top)
                opened.jumps.append((label.strip(), _landing(file, texts, target)))
            else:
                action, address = pdfium.FPDFLink_GetAction(link), ctypes.create_string_buffer(9999)
                pdfium.FPDFAction_GetURIPath(file, action, address, len(address))
                opened.addresses.append(address.value.decode())
    opened.addresses = list(dict.fromkeys(opened.addresses))  # one for each line that it takes
    return opened


def _links(page):
    position, link = ctypes.c_int(), pdfium.FPDF_LINK()
    while pdfium.FPDFLink_Enumerate(page, position, link):
        yield link


def _landing(file, texts, target):
    found = [ctypes.c_int() for _ in range(3)]
    left, top, zoom = (ctypes.c_float() for _ in range(3))
    pdfium.FPDFDest_GetLocationInPage(target, *found, left, top, zoom)
    text = texts[pdfium.FPDFDest_GetDestPageIndex(file, target)]
    return text.get_text_bounded(left=left.value, bottom=top.value - 32, top=top.value - 4)


def csv_rows(content):
    return list(csv.DictReader(StringIO(content.removeprefix("\ufeff"), newline="")))


OPENERS = {"html": open_html, "docx": open_docx, "pdf": open_pdf}
