import pytest

from engine.deliverables import wishes
from engine.deliverables.kinds import kind_cued
from engine.rules.planning.briefing import commissioned, needed_topics, rivals_in
from tests.fakes import brief


@pytest.mark.parametrize(
    ("goal", "kind"),
    [
        ("How does WAL mode work?", "answer"),
        ("Write a literature review of code search.", "answer"),
        ("Kafka vs RabbitMQ", "memo"),
        ("SQLite or PostgreSQL for 200 writes a second?", "memo"),
        ("订单系统应该用 Kafka 还是 RabbitMQ？", "memo"),
        ("Compare the French and American revolutions", "comparison"),
        ("How did margins move across three annual reports?", "analysis"),
        ("I want a six-month plan to learn quantitative trading", "study_plan"),
        ("系统学习量化交易", "study_plan"),
        ("Design a rate limiter for our API", "design"),
        ("I would like this repository's authentication reviewed", "review"),
    ],
)
def test_a_goal_names_its_deliverable(goal, kind):
    assert kind_cued(goal) == kind


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("one page for my CTO", 400),
        ("a two-page memo", 800),
        ("1,500 words", 1500),
        ("写成一页", 400),
        ("1700字", 1000),
        ("half a page", 200),
        ("Make this one page", 400),
        ("Add a paragraph on costs, and keep it to two pages", 800),
        ("my 200-page manual", 0),
        ("Summarise our 5-page contract", 0),
        ("Add a paragraph on costs", 0),
        ("Cut the second paragraph", 0),
        ("Keep the first two paragraphs", 0),
        ("再加一段关于成本的内容", 0),
    ],
)
def test_a_length_is_read_in_words(text, words):
    assert wishes.length_in(text) == words


@pytest.mark.parametrize(
    "goal",
    [
        "On Lantern. Sections: Speed, Cost, and Risks. Be brief.",
        "On Lantern, with this outline:\n1. Speed\n2. Cost\n3. Risks\nBe brief.",
        "On Lantern. Headings:\n- Speed\n\n- Cost\n- Risks",
        "介绍灯笼。大纲：Speed、Cost、Risks。",
    ],
)
def test_an_outline_is_read_as_people_type_it(goal):
    assert wishes.outline_in(goal) == ("Speed", "Cost", "Risks")


@pytest.mark.parametrize(
    ("text", "weeks", "hours"),
    [
        ("A six-month plan, 10 hours a week", 26, 10),
        ("半年计划，每天两小时", 26, 14),
        ("I have 5 years of experience and an hour a day for 8 weeks", 8, 7),
        ("a plan for 2026", 0, 0),
        ("I have 2 years of Python. Plan six months, 2 hours a day, 5 days a week", 26, 10),
        ("我学了两年Python，请给我六个月的学习计划", 26, 0),
        ("a 90-day plan, 30 minutes a day", 13, 3.5),
        ("Teach me for a year, 10 hours weekly", 52, 10),
        ("一年半的学习计划，每天一个半小时", 78, 10.5),
    ],
)
def test_a_plan_s_length_and_pace_are_read(text, weeks, hours):
    assert (wishes.weeks_in(text), wishes.hours_a_week_in(text)) == (weeks, hours)


def test_the_brief_names_the_deliverable_its_reader_and_its_length():
    named = commissioned(brief(), "Kafka vs RabbitMQ, in one page for our CTO", "answer", 2000, "")
    assert (named.deliverable, named.reader, named.words) == ("memo", "our CTO", 400)


def test_options_that_are_set_against_each_other_come_before_other_names():
    assert rivals_in("On AWS and GCP, should we use Kafka or RabbitMQ?") == ["Kafka", "RabbitMQ"]


def test_a_small_model_s_memo_asks_about_each_option_on_the_criteria():
    memo = brief("SQLite or PostgreSQL?", deliverable="memo", criteria=["writes and backups"])
    assert needed_topics(memo, 2, "") == [
        f"How does {name} handle writes and backups?" for name in ("SQLite", "PostgreSQL")
    ]
    assert len(needed_topics(memo, 5, "")) == 4
