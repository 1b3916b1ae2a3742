import pytest

from engine.evidence.guards.prose import objection
from engine.text.numbers import respelled, stated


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


@pytest.mark.parametrize(
    ("statement", "evidence", "reason"),
    [
        ("The cache takes 40 GB.", "The cache takes 40 MB.", "another unit"),
        ("The link carries 40 Mb.", "The link carries 40 MB.", "another unit"),
        ("Margins rose 3%.", "Margins rose 3 percentage points.", "another unit"),
        ("It costs €20.", "It costs $20.", "another unit"),
        ("It costs $20 a year.", "It costs $20 per month.", "another unit"),
        ("It takes 500 requests an hour.", "It takes 500 requests a second.", "another unit"),
        ("数据保留30小时。", "数据保留30天。", "another unit"),
        ("It has five parts.", "It has three parts.", "number 5"),
        ("数据保留五天。", "数据保留三天。", "number 5"),
        ("It opened on 5 April 2024.", "It opened on 5 March 2024.", "month April"),
        ("It opened on April 5, 2024.", "It opened on 2024-03-05.", "month April"),
        ("The bridge was built by Ann Holt.", "The bridge was built by Eva Marsh.", "Ann Holt"),
        ("Beacon keeps a log on disk.", "Lantern keeps a log on disk.", "name Beacon"),
        ("The default of max_rows is low.", "The default of max_size is low.", "max_rows"),
        ("The drug causes headaches.", "The drug may cause headaches.", "only says “may”"),
        ("The queue is lossless.", "The vendor claims that the queue is lossless.", "someone says"),
        ("Sales rose and costs held.", "Sales dropped; costs held.", "opposite direction"),
    ],
)
def test_what_an_entailment_model_reads_past_is_an_objection(statement, evidence, reason):
    assert reason in objection(statement, evidence)


@pytest.mark.parametrize(
    ("statement", "evidence"),
    [
        ("It keeps data for 2 weeks.", "It keeps data for 14 days."),
        ("It made a loss of $12 million.", "Its net income was -$12 million."),
        ("Sales grew 12 percent.", "Sales grew 12%."),
        ("It has about 1.2 million users.", "It has 1,234,567 users."),
        ("It has more than 100,000 users.", "It has 258,000 users."),
        ("It has two million users.", "It has 2,000,000 users."),
        ("营收为3百万元。", "营收为300万元。"),
        ("It opened on March 5, 2024.", "It opened on 2024-03-05."),
        ("It ran from 2019 to 2021.", "It ran in 2019-21."),
        ("It was signed by Barack Obama.", "It was signed by Obama."),
        ("It is sold in the US.", "It is sold in the United States."),
        ("It runs on Postgres.", "It runs on PostgreSQL."),
        ("Beacon is slower than Lantern.", "Lantern is faster than Beacon."),
        ("The log is on disk.", "The log is on disk where it may grow."),
        ("The vendor says that it is lossless.", "The vendor claims that it is lossless."),
    ],
)
def test_a_fair_paraphrase_meets_no_objection(statement, evidence):
    assert objection(statement, evidence) == ""


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("$5 billion", "$5B"),
        ("£5 million", "£5m"),
        ("50,000", "50K"),
        ("2.5%", "2.50%"),
        ("1,000,000", "a million"),
        ("250", "two hundred and fifty"),
        ("10 million to 20 million", "10 to 20 million"),
        ("1,200,000", "1 200 000"),
        ("1.2万", "一万二千"),
        ("1.2亿", "1亿2000万"),
        ("2万亿", "2 trillion"),
        ("3000", "3千"),
        ("30%", "三成"),
        ("3.5%", "百分之三点五"),
        ("100万", "100多万"),
        ("2024年", "二〇二四年"),
    ],
)
def test_a_value_has_one_spelling(one, other):
    assert stated(one) == stated(other) != set()


@pytest.mark.parametrize(
    "text", ["千万不要", "十分重要", "万一", "one of them", "ſix gates", "FİVE"]
)
def test_what_only_looks_like_a_number_is_none(text):
    assert stated(text) == set()


@pytest.mark.parametrize(
    ("statement", "evidence"),
    [
        ("Sales grew 12% in 2024.", "Sales grew 30% in December 2024."),
        ("It cost $5b.", "It cost $5m."),
        ("它有三家工厂。", "它有五家工厂。"),
        ("It was founded around 1850.", "It was founded in 1999."),
        ("It has more than 500 staff.", "It has 460 staff."),
        ("It needs at least 8 GB.", "It needs at most 8 GB."),
        ("The drug reduces the risk of stroke.", "The drug may reduce the risk of stroke."),
        ("The drug causes headaches.", "The drug could cause headaches."),
        ("The old driver does not work.", "The old driver may not work."),
        ("该药提高性能。", "该药可能提高性能。"),
        ("Sales fell 12%.", "Sales grew 12% as costs fell."),
        ("Sales fell 12%.", "Sales grew 12%. Sales grew 12% overall."),
        ("Sales were down 12%.", "Sales were up 12%."),
        ("Acme made a loss.", "Acme made a profit."),
        (
            "It supports triggers.",
            "Unlike most other database engines, it does not support triggers.",
        ),
        ("It is written in Java.", "It is written in JavaScript."),
    ],
)
def test_a_distortion_is_caught_among_other_words(statement, evidence):
    assert objection(statement, evidence)


def test_a_model_is_shown_an_amount_in_the_evidence_s_own_spelling():
    assert (
        respelled("It cost $1,200,000 in 2024.", "2024年花了120万。") == "It cost $120万 in 2024."
    )


YEARS = "Revenue was $4,120 million in 2025.\n\nRevenue was $3,890 million in 2024."


@pytest.mark.parametrize(
    "evidence", [YEARS, "Revenue rose to $4,120 million in 2025 from $3,890 million in 2024."]
)
@pytest.mark.parametrize(
    ("statement", "is_right"),
    [
        ("Revenue rose from $3,890 million in 2024 to $4,120 million in 2025.", True),
        ("In 2025, revenue was $4.12 billion, up from $3.89 billion.", True),
        ("Revenue was $3,890 million and $4,120 million in 2024 and 2025.", True),
        ("营收从2024年的38.9亿美元增至2025年的41.2亿美元。", True),
        ("Revenue went from $4,120 million in 2024 to $3,890 million in 2025.", False),
        ("In 2024, revenue was $4,120 million, and in 2025, it was $3,890 million.", False),
        ("Revenue was $4,120 million and $3,890 million in 2024 and 2025.", False),
        ("Revenue was $3,890 million in 2025.", False),
        ("Revenue went from $4,120 million to $3,890 million.", False),
        ("Revenue fell from $3,890 million in 2024 to $4,120 million in 2025.", False),
        ("2024年营收为41.2亿美元，2025年为38.9亿美元。", False),
    ],
)
def test_a_figure_keeps_its_own_year(statement, evidence, is_right):
    assert (objection(statement, evidence) == "") == is_right
