"""PDFs that are drawn line by line, or typeset."""

from io import BytesIO

import typst
from reportlab.pdfgen.canvas import Canvas

from engine.sources.passages import cut_passages
from engine.sources.readers import read_document

PROSE = [
    "The crew checks the log before work starts, and the day shift walks the whole site",
    "after each storm. A second team sorts the forms at the end of the week, while the",
    "clerk cleans the racks.",
]


def drawn(*pages):
    """Each page is a list of functions that draw on it."""
    canvas = Canvas(buffer := BytesIO())
    for page in pages:
        for draw in page:
            canvas.saveState()
            draw(canvas)
            canvas.restoreState()
        canvas.showPage()
    canvas.save()
    return buffer.getvalue()


def at(y, *lines, x=72, font="Helvetica", size=11, step=14, colour="black"):
    def draw(canvas):
        canvas.setFont(font, size)
        canvas.setFillColor(colour)
        for number, line in enumerate(lines):
            canvas.drawString(x, y - step * number, line)

    return draw


def mixed(y, *runs, size=11):
    """One line. A run is a text, or a text with its size and how far it is raised."""

    def draw(canvas):
        line = canvas.beginText(72, y)
        for run in runs:
            text, own_size, rise = (run, size, 0) if isinstance(run, str) else run
            line.setFont("Helvetica", own_size)
            line.setRise(rise)
            line.textOut(text)
        canvas.drawText(line)

    return draw


def cells(y, rows, lefts=(72, 220, 340, 450), step=16, **options):
    return [
        at(y - step * number, text, x=left, **options)
        for number, row in enumerate(rows)
        for text, left in zip(row, lefts, strict=False)
    ]


def typeset(source):
    return typst.compile(source.encode(), ignore_system_fonts=True)


def read(data):
    return read_document("a.pdf", data)


def text_of(*pages):
    return read(drawn(*pages)).text


def passage_with(data, words):
    return next(passage for passage in cut_passages(read(data), 1) if words in passage.text)
