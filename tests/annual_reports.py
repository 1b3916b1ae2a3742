"""Three annual reports of Northwind, a company that exists only here."""

from reportlab.pdfgen.canvas import Canvas

LINES = ("Revenue", "Cost of revenue", "Gross profit", "Research and development")
LINES += ("Sales and marketing", "Operating income (loss)", "Income taxes", "Net income (loss)")
FIGURES = {
    2021: (2610, 1702, 908, 420, 560, -72, 4, -76),
    2022: (2980, 1905, 1075, 470, 640, -35, 6, -41),
    2023: (3420, 2150, 1270, 520, 705, 45, 57, -12),
    2024: (3890, 2376, 1514, 575, 741, 198, 46, 152),
    2025: (4120, 2423, 1697, 610, 768, 319, 71, 248),
}
DRIVER = "Margins improved in 2025 because Northwind moved its warehouses to cheaper sites."

_ON_FIRST_PAGE = 4


def write_reports(folder, figures=FIGURES):
    """Each statement covers three years, and goes on over the page without its headers."""
    folder.mkdir(exist_ok=True)
    for year in (2023, 2024, 2025):
        canvas = Canvas(str(folder / f"ar{year}.pdf"))
        canvas.setTitle(f"Northwind Annual Report {year}")
        canvas.drawString(50, 780, "Northwind sells kitchen equipment to restaurants.")
        canvas.drawString(50, 760, DRIVER * (year == 2025))
        canvas.drawString(50, 210, "Consolidated Statements of Operations")
        canvas.drawString(50, 192, "(in millions)")
        years = (year, year - 1, year - 2)
        _row(canvas, 170, "", years)
        for number, line in enumerate(LINES):
            if number == _ON_FIRST_PAGE:
                canvas.drawCentredString(300, 30, "1")
                canvas.showPage()
            y = (150 if number < _ON_FIRST_PAGE else 850) - 18 * number
            _row(canvas, y, line, [_printed(figures[one][number], not number) for one in years])
        canvas.drawCentredString(300, 30, "2")
        canvas.save()
    return folder


def _printed(figure, with_sign):
    return "$" * with_sign + (f"{figure:,}" if figure >= 0 else f"({-figure:,})")


def _row(canvas, y, label, cells):
    canvas.drawString(50, y, label)
    for column, cell in enumerate(cells):
        canvas.drawRightString(360 + 85 * column, y, str(cell))
