import pytest

from engine.rules.deliberation import fits_column
from engine.values import Assessment, Claim, Passage, Verdict


@pytest.mark.parametrize(
    ("title", "text", "fits"),
    [
        ("SQLite manual", "Writers cannot work at the same time.", True),
        ("The built-in printf() of SQLite", "The function cannot reorder its arguments.", False),
        ("Speed compared", "SQLite cannot sort as fast as PostgreSQL.", True),
        ("Speed compared", "PostgreSQL cannot start as fast as SQLite.", False),
    ],
)
def test_a_drawback_belongs_to_the_option_that_it_is_about(title, text, fits):
    claim = Claim(text, Passage(1, title, 0, text), Assessment(Verdict.CONFIRMED))
    assert fits_column(claim, "cons", "SQLite", ["PostgreSQL"]) is fits
