import pytest

from engine.evidence.guards.scope import comparable, same_scope
from tests.fakes import passage


def disagree(one, other, titles=("Manual", "Manual")):
    ours, theirs = passage(one, title=titles[0]), passage(other, source=2, title=titles[1])
    return same_scope(one, theirs) and comparable(one, ours, theirs)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Sales grew 12% in 2024.", "Sales grew 15% in 2024."),
        ("Lantern keeps messages for 7 days.", "Lantern keeps messages for 30 days."),
        ("Lantern 3 keeps messages for 7 days.", "Lantern 3.1 keeps messages for 30 days."),
        ("Acme was founded in 1995.", "Acme was founded in 1997."),
        ("Acme was founded in 1995.", "Acme was established in 1998."),
        ("The page size is 2048 bytes.", "The page size is 2000 bytes."),
        ("The bridge opened on 5 March 2024.", "The bridge opened on 9 April 2024."),
        ("Lantern supports encryption.", "Lantern does not support encryption."),
        ("公司2024年营收为120万元。", "公司2024年营收为150万元。"),
    ],
)
def test_the_same_subject_version_and_period_can_disagree(one, other):
    assert disagree(one, other)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Sales grew 12% in 2024.", "Sales grew 15% in 2023."),
        ("Sales grew 12% in Q1 2024.", "Sales grew 15% in the second quarter of 2024."),
        ("Acme made a profit in 2019.", "Acme made a profit in 2021."),
        ("Sales were 4 million in FY23.", "Sales were 5 million in FY24."),
        ("Sales grew 12% in 2023 from 2022.", "Sales grew 5% in 2024 from 2023."),
        ("The iPhone 14 weighs 172 g.", "The iPhone 15 weighs 171 g."),
        ("The maximum page size is 65536.", "The minimum page size is 512."),
        ("Sales grew 12% in Q1 2024.", "Sales grew 30% in 2024."),
        ("Sales grew in 2024.", "Sales fell in 2023."),
        ("Lantern 2.0 keeps messages for 7 days.", "Lantern 3.0 keeps messages for 30 days."),
        ("Version 2 does not support encryption.", "Version 3 supports encryption."),
        (
            "Lantern keeps messages for 7 days.",
            "Before version 2, Lantern kept messages for 3 days.",
        ),
        ("Lantern keeps messages for 7 days.", "Lantern formerly kept messages for 3 days."),
        ("Lantern keeps messages for 7 days.", "Beacon keeps messages for 30 days."),
        ("The default of max_rows is 10.", "The default of max_size is 20."),
        ("公司2024年营收为120万元。", "公司2023年营收为150万元。"),
    ],
)
def test_another_subject_version_or_period_cannot(one, other):
    assert not disagree(one, other)


def test_a_title_says_which_year_its_figures_are_for():
    figures = "Revenue was $4 million.", "Revenue was $5 million."
    assert not disagree(*figures, titles=("Annual report 2023", "Annual report 2024"))
    assert disagree(*figures, titles=("Annual report 2024", "Review of 2024"))


def test_a_shared_title_does_not_make_two_products_one():
    sentences = "Lantern keeps messages for 7 days.", "Beacon keeps messages for 30 days."
    assert not disagree(*sentences, titles=("Manual", "Lantern and Beacon compared"))


def test_two_cases_in_one_section_are_no_conflict():
    one = passage("Lantern keeps messages for 7 days.", heading="Examples")
    other = passage("Lantern keeps messages for 30 days.", heading="Examples", start=500)
    assert not comparable(one.text, one, other)
