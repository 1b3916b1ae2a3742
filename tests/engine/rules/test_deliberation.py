import pytest

from engine.rules.deliberation import fits_column, is_choice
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


@pytest.mark.parametrize(
    "goal",
    [
        "Kafka or RabbitMQ?",
        "We are a team of four. Kafka, Pulsar or Amazon SQS for our orders?",
        "When should I use Kafka vs. RabbitMQ?",
        "How do I design a message queue?",
        "How best to structure a monorepo?",
        "What database should we use for analytics?",
        "Kafka和RabbitMQ哪个好",
        "设计一个限流系统",
        "数据分析应该用什么数据库",
        "用Kafka还是RabbitMQ？为什么？",
    ],
)
def test_a_design_or_a_choice_is_recognised(goal):
    assert is_choice(goal)


@pytest.mark.parametrize(
    "goal",
    [
        "What did Roe vs. Wade decide?",
        "Explain the Roe vs. Wade ruling",
        "Is it red or blue?",
        "True or false: bats are blind.",
        "How do birds build nests?",
        "为什么加了索引查询还是很慢",
        "重启之后还是连不上数据库",
        "这座桥是谁设计的",
    ],
)
def test_a_question_of_fact_is_no_choice(goal):
    assert not is_choice(goal)
