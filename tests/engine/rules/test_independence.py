import pytest

from engine.rules.independence import is_primary, publisher_of
from engine.values import Provenance


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("https://www.bbc.co.uk/a", "https://news.bbc.co.uk/b"),
        ("https://github.com/Django/django", "https://github.com/django/channels"),
        ("https://github.com/psf/black", "https://psf.github.io/black/"),
        ("https://arxiv.org/abs/2001.00001v2", "https://arxiv.org/pdf/2001.00001.pdf"),
    ],
)
def test_one_publisher_owner_or_work_is_one_source(one, other):
    assert publisher_of(one) == publisher_of(other) != ""


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("https://bbc.co.uk/a", "https://itv.co.uk/a"),
        ("https://github.com/django/django", "https://github.com/pallets/flask"),
        ("https://arxiv.org/abs/2001.00001", "https://arxiv.org/abs/2001.00002"),
        ("https://one.blogspot.com/a", "https://two.blogspot.com/a"),
    ],
)
def test_others_are_independent(one, other):
    assert publisher_of(one) != publisher_of(other)


def test_a_publisher_is_primary_only_for_its_own_product():
    assert is_primary(Provenance("sqlite.org"), "SQLite has one writer.")
    assert not is_primary(Provenance("sqlite.org"), "MySQL has many writers.")
    assert is_primary(Provenance("#1", first_hand=True), "MySQL has many writers.")
