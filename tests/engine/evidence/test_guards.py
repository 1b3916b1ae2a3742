import pytest

from engine.evidence.guards import objection


@pytest.mark.parametrize(
    ("statement", "evidence"),
    [
        ("It has 1.2 million users.", "It has 1,200,000 users."),
        ("It has 1,200,000 users.", "用户有120万。"),
        ("It costs $5.50.", "It costs $5.5 today."),
        ("It costs 40,000.", "It costs $40k."),
        ("保留30天。", "保留三十天。"),
        ("It has 25 parts.", "It has twenty-five parts."),
        ("It takes 3 to 5 days.", "It takes 3-5 days."),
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
        ("It came in 3.1.", "It came in 3.10."),
        ("It came in v2.", "It came in v3."),
        ("It was 5 degrees.", "It was -5 degrees."),
        ("It costs 40 dollars.", "It costs $40k."),
        ("保留九十天。", "保留三十天。"),
        ("It holds 100 rows.", "It holds 10 rows."),
        ("See https://example.invalid/a.", "See the manual."),
    ],
)
def test_a_changed_number_or_an_invented_link_is_an_objection(statement, evidence):
    assert "the source does not give" in objection(statement, evidence)


def test_may_does_not_become_does():
    assert "only says “might”" in objection("WAL is slower.", "WAL might be slower.")
    assert objection("WAL can be slower.", "WAL might be slower.") == ""
    assert objection("Names must not be empty.", "Names may not be empty.") == ""


@pytest.mark.parametrize(
    ("statement", "evidence"),
    [
        ("Sales fell 12%.", "Costs fell. Sales grew 12%."),
        ("It is false that sales grew 12%.", "Sales grew 12%."),
        ("WAL works over a network.", "Use one host; WAL does not work over a network."),
        ("销售额下降了12%。", "销售额增长了12%。"),
    ],
)
def test_a_reversed_direction_or_negation_is_an_objection(statement, evidence):
    assert objection(statement, evidence)
    assert objection(evidence, evidence) == ""
