import pytest
from lxml import etree

from engine.sources.readers.mathml import formula

QUARTER = "<mfrac><mn>1</mn><mn>4</mn></mfrac>"
SQUARE = "<msup><mi>x</mi><mn>2</mn></msup>"
SUM = "<mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow>"


@pytest.mark.parametrize("namespace", ["", ' xmlns="http://www.w3.org/1998/Math/MathML"'])
@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (QUARTER, "1/4"),
        (f"<mn>2</mn>{QUARTER}", "2 1/4"),
        (f"{SQUARE}<mi>y</mi>", "x^2 y"),
        (f"<mfrac>{SUM}<mrow><mn>2</mn><mi>c</mi></mrow></mfrac>", "(a+b)/(2c)"),
        ("<msup><mn>10</mn><mrow><mo>−</mo><mn>6</mn></mrow></msup>", "10^-6"),
        ("<msub><mi>log</mi><mn>2</mn></msub><mn>8</mn>", "log_2 8"),
        (f"<msqrt>{SUM}</msqrt>", "√(a+b)"),
        ("<mroot><mn>8</mn><mn>3</mn></mroot>", "8^(1/3)"),
        ("<mmultiscripts><mi>C</mi><mprescripts/><none/><mn>14</mn></mmultiscripts>", "^14 C"),
        (f"<semantics>{SQUARE}<annotation>x^{{2}}</annotation></semantics>", "x^2"),
    ],
)
def test_a_formula_is_one_line_with_its_figures_apart(namespace, markup, text):
    assert formula(etree.fromstring(f"<math{namespace}>{markup}</math>")) == text
