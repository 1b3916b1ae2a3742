import json
import random

import pytest

from engine.appetite import EMBEDDED
from engine.phases.brief import brief
from engine.phases.plan import plan
from engine.plans import Earlier
from engine.rules.planning import gate
from engine.values import Depth
from tests.fakes import Script, careful_reader, desk, nonsense, remit, thread
from tests.samples import GOAL

QUICK = remit(Depth.QUICK)
CHOICE = "We are a team of four, on AWS. Which is better, Lantern or Beacon? We care about latency."


def briefed(goal, appetite=None, **scope):
    llm = Script(scope=careful_reader("scope", "", {}) | scope)
    return brief(desk(llm, appetite=appetite), goal, QUICK, Earlier())


def test_for_a_small_model_code_reads_the_brief_from_the_goal():
    result, tasks = briefed(CHOICE, EMBEDDED)
    assert result.names == ("Lantern", "Beacon")
    assert result.givens[0] == "We are a team of four, on AWS."
    assert (result.criteria, result.clarifications) == (("latency",), ())
    assert [task.topic for task in tasks] == [
        f"How does {name} handle latency?" for name in ("Lantern", "Beacon")
    ]


@pytest.mark.parametrize(
    ("goal", "asked"),
    [
        ("Is Lantern or Beacon better?", "What matters"),
        ("What is Lantern's latest plan?", "Which period"),
    ],
)
def test_a_vague_goal_gets_a_question_with_an_assumption(goal, asked):
    (one,) = briefed(goal, EMBEDDED)[0].clarifications
    assert one.question.startswith(asked)


def test_what_the_user_never_said_is_no_given_and_no_subject():
    subjects = [
        {"name": name, "what_it_is": "a queue", "namesakes": []} for name in ("Beacon", "Zed")
    ]
    result, _ = briefed(CHOICE, givens=["team of four", "a budget of $500"], subjects=subjects)
    assert (result.givens, result.names) == (("team of four",), ("Beacon",))


def test_at_most_three_questions_are_asked():
    unclear = [{"question": f"Version {n}?", "assumption": "The newest."} for n in range(5)]
    assert len(briefed(GOAL, unclear=unclear)[0].clarifications) == 3


def test_too_few_questions_are_asked_for_again():
    more = [f"What is Lantern's part {n}?" for n in range(4)]
    llm = Script(brief=[None, {"questions": more, "product_or_organisation": ""}])
    _, tasks = brief(desk(llm), GOAL, remit(), Earlier())
    assert [task.topic for task in tasks[2:]] == more


def test_the_llm_s_threads_and_needs_are_used():
    bench = desk(Script(plan={"threads": [thread("T2", need="views"), thread("T1")]}))
    result, tasks = brief(bench, GOAL, QUICK, Earlier())
    first, second = plan(bench, result, tasks, QUICK).tasks
    assert (first.topic, first.need, second.need) == (tasks[1].topic, "views", "facts")


@pytest.mark.parametrize(
    "goal", [GOAL, CHOICE, "系统学习量化交易", "Why?", "C", "x " * 900, "A vs B"]
)
def test_any_replies_give_a_plan_that_passes_the_gate_without_a_search(goal, monkeypatch):
    rng = random.Random(goal)
    monkeypatch.setattr(
        "tests.fakes.careful_reader", lambda name, prompt, schema: json.dumps(nonsense(schema, rng))
    )
    for _ in range(15):
        chosen = remit(rng.choice(list(Depth)))
        bench = desk(Script(), appetite=rng.choice([None, None, EMBEDDED]))
        bench.search.search = None
        result = plan(bench, *brief(bench, goal, chosen, Earlier()), chosen)
        assert gate.problems(result, chosen) == []
        fewest, most = {"quick": (2, 3), "balanced": (5, 8), "comprehensive": (8, 15)}[chosen.depth]
        assert fewest <= len(result.tasks) <= most
