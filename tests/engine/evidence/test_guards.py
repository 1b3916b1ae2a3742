import pytest

from engine.evidence.guards import objection


@pytest.mark.parametrize(
    ("statement", "evidence"),
    [
        ("It has 1.2 million users.", "It has 1,200,000 users."),
        ("It has 1,200,000 users.", "用户有120万。"),
        ("It costs 5.50.", "It costs 5.5 today."),
        ("It has 3 parts.", "It has three parts."),
    ],
)
def test_equal_values_in_other_spellings_agree(statement, evidence):
    assert objection(statement, evidence) == ""


@pytest.mark.parametrize(
    ("statement", "evidence"),
    [
        ("It has 1.2 billion users.", "It has 1.2 million users."),
        ("It came in 3.11.0.", "It came in 3.1.10."),
        ("It holds 100 rows.", "It holds 10 rows."),
        ("See https://example.invalid/a.", "See the manual."),
    ],
)
def test_a_changed_number_or_an_invented_link_is_an_objection(statement, evidence):
    assert "the source does not give" in objection(statement, evidence)


def test_may_does_not_become_does():
    assert "only says “might”" in objection("WAL is slower.", "WAL might be slower.")
    assert objection("WAL can be slower.", "WAL might be slower.") == ""
