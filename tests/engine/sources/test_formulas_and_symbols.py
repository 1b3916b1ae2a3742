import pytest
from lxml import etree

from engine.sources.readers.office_math import formula
from engine.sources.readers.symbol_fonts import in_unicode


def run(text):
    return f"<m:r><m:t>{text}</m:t></m:r>"


def built(name, settings="", **parts):
    inside = "".join(
        f"<m:{part}>{held if held.startswith('<') else run(held)}</m:{part}>"
        for part, held in parts.items()
    )
    return f"<m:{name}><m:{name}Pr>{settings}</m:{name}Pr>{inside}</m:{name}>"


HALF = built("f", num="1", den="2")


@pytest.mark.parametrize(
    ("xml", "expected"),
    [
        (built("f", num="a+b", den="c"), "(a+b)/c"),
        (built("f", num="3.2", den="2a"), "3.2/(2a)"),
        (built("f", num="(a+b)(c+d)", den="(e+f)"), "((a+b)(c+d))/(e+f)"),
        (run("1") + HALF, "1 1/2"),
        (HALF + run("x"), "(1/2)x"),
        (built("sSup", e="x", sup="2") + run("3"), "x^2 3"),
        (run("3.2×") + built("sSup", e="10", sup="−6"), "3.2×10^-6"),
        (built("sSup", e=HALF, sup="n+1"), "(1/2)^(n+1)"),
        (built("sSubSup", e="𝑥", sub="i", sup="2"), "x_i^2"),
        (built("rad", deg="", e="b+1"), "√(b+1)"),
        (built("rad", deg="3", e="8"), "8^(1/3)"),
        (built("nary", '<m:chr m:val="∑"/>', sub="k=0", sup="n", e="k"), "∑_(k=0)^n k"),
        (built("func", fName="sin", e="x"), "sin(x)"),
        (built("d", '<m:begChr m:val="["/>', e="0,1"), "[0,1)"),
        (run("5") + f"<del>{run('0')}</del>", "5"),
    ],
)
def test_a_formula_is_one_line_that_keeps_its_value(xml, expected):
    space = "http://schemas.openxmlformats.org/officeDocument/2006/math"
    assert formula(etree.fromstring(f'<m:oMath xmlns:m="{space}">{xml}</m:oMath>')) == expected


@pytest.mark.parametrize(
    ("text", "font", "expected"),
    [
        ("m", "Symbol", "µ"),
        ("\uf0b3 5 \uf057", "ABCDEF+SymbolMT", "≥ 5 Ω"),
        ("≤", "Symbol", "≤"),
        ("ü\uf0fe\uf0a8", "Wingdings", "✓☑☐"),
        ("R£", "Wingdings 2", "☑☐"),
        ("1", "Wingdings", "\ufffd"),
        ("m", "Segoe UI Symbol", "m"),
    ],
)
def test_text_reads_as_its_font_draws_it(text, font, expected):
    assert in_unicode(text, font) == expected
