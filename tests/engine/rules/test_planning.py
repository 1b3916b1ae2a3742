import random

import pytest

from engine.errors import BadPlan
from engine.plans import Complexity, Need
from engine.rules.planning import budget, edits, gate
from engine.rules.planning.assembly import plan_for
from engine.rules.planning.threads import Sketch, aspect_of
from engine.rules.planning.topics import is_report_work, sub_question, sub_questions
from engine.values import Depth, Stage
from tests.fakes import brief, remit

HARD = {name: words[-1] for name, words in budget.FACTORS.items()}
BALANCED = remit()


def task(topic, need=Need.FACTS):
    return sub_question(topic, Depth.BALANCED, need)


def planned(*sketches, tasks=None, names=(), depth=Depth.BALANCED):
    tasks = tasks or [one for sketch in sketches for one in sketch.tasks]
    return plan_for(brief("Lantern?", *names), tasks, sketches, remit(depth))


STORAGE, SPEED, BACKUPS, PRICE = (
    task(f"What is Lantern's {aspect}?") for aspect in ("storage", "speed", "backup", "price")
)


def wild_plan(rng):
    words = ["", "log", "speed", "not", "2", "Lantern", "Beacon", "速度", "x" * 500, "TBD", "?"]
    names = rng.sample(["Lantern", "Beacon", "Torch", "灯塔", "Flare", "Wick"], rng.randint(1, 6))
    chosen = remit(rng.choice(list(Depth)), rng.choice(["", "zh"]))
    topics = [" ".join(rng.choices(words, k=3)) for _ in range(rng.randint(0, 20))]
    tasks = [
        one.but(need=rng.choice(list(Need)))
        for one in sub_questions(topics, rng.choice(words[1:-1]), names, chosen)
    ]
    sketches = [
        Sketch(
            tuple(rng.choices(tasks, k=rng.choice([0, 1, 1, 2, 3, 9]))),
            aspect=rng.choice(words[:4] + words[-3:]),
            kind=rng.choice(["technology", "various", ""]),
            difficulty=rng.choice([{}, HARD, HARD, {"sources": "?"}]),
            depends_on=tuple(rng.choices(tasks, k=rng.choice([0, 0, 0, 2]))),
        )
        for _ in range(rng.randint(0, 12))
    ]
    return (
        plan_for(brief("Why?", *names), tasks, sketches, chosen, rng.random() < 0.8),
        tasks,
        chosen,
    )


@pytest.mark.parametrize("seed", range(4))
def test_any_proposal_becomes_a_plan_that_passes_the_gate(seed):
    rng = random.Random(seed)
    for _ in range(100):
        plan, tasks, chosen = wild_plan(rng)
        assert gate.problems(plan, chosen) == []
        assert sorted(plan.tasks, key=tasks.index) == tasks
        assert 1 <= len(plan.threads) <= 5
        assert all(1 <= len(one.tasks) <= 3 and one.rounds >= 2 for one in plan.threads)
        assert {name for one in plan.threads for name in one.subjects} == set(plan.brief.names)
        assert plan.rounds <= 30
        assert edits.edited(plan, plan.model_dump(mode="json"), chosen) == plan


def test_an_incomplete_brief_cannot_be_planned():
    with pytest.raises(BadPlan, match=r"brief\.subjects: Name at least one"):
        plan_for(brief(subjects=[]), [STORAGE], [], BALANCED)


def test_a_goal_with_one_subject_still_runs_in_parallel():
    plan = planned(*(Sketch((one,), "Lantern") for one in (STORAGE, SPEED, BACKUPS)))
    assert [thread.aspect for thread in plan.threads] == ["Lantern", "speed", "backup"]


def test_an_aspect_is_its_tasks_own_phrases_without_the_subject():
    topics = ("When should I not use WAL mode in Lantern?", "What does WAL mode cost?")
    tasks = [STORAGE.model_copy(update={"topic": topic}) for topic in topics]
    assert aspect_of(tasks, ["Lantern"]) == "use WAL mode, cost"


def test_threads_with_no_aspect_of_their_own_get_their_own_stages():
    facts, data = task("Is Lantern fast?"), task("How fast is Lantern?", Need.DATA)
    first, second = planned(Sketch((facts,)), Sketch((data,))).threads
    assert first.budget == {Stage.SURVEY: 1, Stage.VERIFY: 1}
    assert second.budget == {Stage.EXTRACT: 2}
    assert "Another thread surveys" in second.stages[0].skipped_because


def test_threads_that_cannot_be_told_apart_merge_and_keep_both_tasks():
    pair = task("Is Lantern fast?"), task("Is Lantern not fast?")
    assert [thread.tasks for thread in planned(*(Sketch((one,)) for one in pair)).threads] == [pair]


def test_a_thread_that_needs_another_s_output_merges_with_it():
    plan = planned(Sketch((STORAGE,)), Sketch((SPEED,)), Sketch((BACKUPS,), depends_on=(STORAGE,)))
    assert [thread.tasks for thread in plan.threads] == [(STORAGE, BACKUPS), (SPEED,)]


@pytest.mark.parametrize(
    ("need", "stages"),
    [
        (Need.FACTS, "survey verify"),
        (Need.DATA, "survey extract verify"),
        (Need.VIEWS, "survey diversify verify"),
        (Need.OPEN, "survey extract diversify verify"),
    ],
)
def test_stages_follow_the_kind_of_question(need, stages):
    (thread,) = planned(Sketch((task("What of Lantern?", need),), kind="regulatory")).threads
    assert " ".join(thread.budget) == stages
    assert all(bool(one.rounds) != bool(one.skipped_because) for one in thread.stages)
    assert thread.stages[3].source_types == ("statutes", "regulations", "case law")


@pytest.mark.parametrize(
    ("entities", "difficulty", "depth", "rounds"),
    [
        (1, {}, Depth.BALANCED, [1, 1, 0, 1]),
        (2, {}, Depth.BALANCED, [2, 2, 0, 1]),
        (4, {}, Depth.BALANCED, [2, 2, 0, 1]),
        (5, {}, Depth.BALANCED, [3, 2, 0, 2]),
        (1, HARD, Depth.BALANCED, [3, 2, 0, 2]),
        (5, HARD, Depth.QUICK, [1, 1, 0, 1]),
    ],
)
def test_added_rounds_are_dealt_in_turn(entities, difficulty, depth, rounds):
    sketch = Sketch((task("What does each cost?", Need.DATA),), difficulty=difficulty)
    (thread,) = planned(sketch, names=[f"Q{n}" for n in range(entities)], depth=depth).threads
    assert [one.rounds for one in thread.stages] == rounds
    assert f"Subjects: {entities}." in thread.rationale


def open_threads(*complexities):
    sketches = [Sketch((task(f"What of part {n}?", Need.OPEN),)) for n in range(len(complexities))]
    threads = planned(*sketches).threads
    return [one.but(complexity=grade) for one, grade in zip(threads, complexities, strict=True)]


def cuts(threads):
    return [[one.cut for one in thread.stages] for thread in threads]


def test_over_the_cap_the_most_complex_threads_lose_diversify_first():
    simple, _, hard = Complexity
    threads = budget.budgeted(open_threads(hard, hard, hard, simple, simple), Depth.BALANCED)
    assert cuts(threads) == [[0, 0, 0, 0], [0, 0, 1, 0], [0, 0, 1, 0], [0] * 4, [0] * 4]


def test_then_the_lowest_priority_loses_extract_and_never_survey_or_verify():
    threads = budget.budgeted(open_threads(*[Complexity.COMPLEX] * 5), Depth.BALANCED, most=27)
    assert cuts(threads) == [[0, 0, 2, 0]] * 3 + [[0, 1, 2, 0], [0, 2, 2, 0]]


@pytest.mark.parametrize(
    ("topic", "is_for_the_report"),
    [
        ("Lantern vs Beacon?", True),
        ("How do Lantern and Beacon compare overall?", True),
        ("Which queue should a team of four choose?", True),
        ("Lantern和Beacon哪个更好？", True),
        ("How do Lantern and Beacon compare in latency?", False),
        ("Should we use Lantern or Beacon?", True),
        ("What were the findings of the 2019 audit?", False),
        ("What was the final verdict in Lantern v. Beacon?", False),
        ("Which is the best-selling queue?", False),
        ("What does the manual recommend for backups?", False),
    ],
)
def test_choosing_and_comparing_as_a_whole_are_not_tasks(topic, is_for_the_report):
    assert is_report_work(topic, ["Lantern", "Beacon"]) is is_for_the_report


def test_a_bare_comparison_becomes_a_task_for_each_side():
    goal = "Lantern vs Beacon"
    tasks = sub_questions([goal], goal, ["Lantern", "Beacon"], remit(Depth.QUICK))
    assert [one.topic.split()[-1] for one in tasks] == ["Lantern?", "Beacon?"]


@pytest.mark.parametrize(("depth", "count"), list(zip(Depth, (2, 5, 8), strict=True)))
def test_too_few_tasks_are_made_up_to_the_depth_s_number(depth, count):
    assert len(sub_questions(["Why?"] * 9, "Is Lantern fast?", ["Lantern"], remit(depth))) == count


def edit(plan, path, value):
    document = node = plan.model_dump(mode="json")
    *steps, last = (int(step) if step.isdecimal() else step for step in path.split("."))
    for step in steps:
        node = node[step]
    if value is None:
        del node[last]
    else:
        node[last] = value
    return edits.edited(plan, document, BALANCED)


TWO = planned(Sketch((STORAGE,)), Sketch((task("Is Beacon fast?"),)), names=["Lantern", "Beacon"])


@pytest.mark.parametrize(
    ("path", "value", "field", "message"),
    [
        ("threads.0.aspect", None, "", "required"),
        ("threads.0.stages.0.source_types", ["forums", "TBD"], "", "“TBD” is not a source type"),
        ("threads.0.stages.0.source_types", ["Various sources"], "", "is not a source type"),
        ("threads.0.stages.0.source_types", ["待定"], "", "is not a source type"),
        ("threads.0.stages.0.source_types", [], "", "Name real ones"),
        ("threads.0.stages.3.skipped_because", "No time.", "", "needs verify"),
        ("threads.0.stages.0.source_types", ["various websites"], "", "is not a source type"),
        ("threads.0.stages.0.source_types", ["各种网站"], "", "is not a source type"),
        ("threads.0.stages.1", None, "threads.0.stages", "List each once"),
        ("threads.1", None, "brief.subjects.1.name", "No thread researches “Beacon”"),
        ("threads.0.subjects", ["Torch"], "", "Choose one or more of: Lantern, Beacon"),
        ("threads.0.tasks", [], "", "1 to 3 tasks"),
        ("threads.1.tasks.0.topic", STORAGE.topic.upper(), "", "asks the same"),
        ("threads.1.tasks.0.topic", "Which is better?", "", "the report's work"),
        ("threads.1.tasks.0.topic", "x" * 401, "", "limit of 400"),
        ("threads.1.tasks.0.target", "conflicted", "", "Choose from: supported"),
        ("threads.0.kind", "astrology", "", "Choose from: domain understanding"),
        ("threads.0.priority", 0, "", "priority from 1"),
        ("threads.0.colour", "red", "", "not permitted"),
        ("brief.subjects.0.distinction", " ", "", "empty"),
        ("brief.out_of_scope", [], "", "empty"),
        ("risks.2", None, "risks", "scope_creep"),
        ("risks.2.mitigation", "", "", "empty"),
    ],
)
def test_a_bad_edit_gets_a_message_at_its_field(path, value, field, message):
    with pytest.raises(BadPlan) as refusal:
        edit(TWO, path, value)
    assert any(
        message in one.message for one in refusal.value.problems if one.field == (field or path)
    )


def test_an_edit_that_makes_threads_collide_is_refused():
    with pytest.raises(BadPlan, match=r"threads\.1\.aspect: An earlier thread"):
        edit(planned(Sketch((STORAGE,)), Sketch((SPEED,))), "threads.1.aspect", "Storage")


def test_stages_source_types_and_rounds_follow_from_an_edit():
    assert edit(TWO, "threads.0.tasks.0.need", "open").threads[0].rounds == 4
    assert edit(TWO, "threads.0.complexity", "complex").threads[0].rounds == 6
    survey = edit(TWO, "threads.0.kind", "competitive").threads[0].stages[0]
    assert survey.source_types == ("company sites", "press releases")


def test_a_new_task_needs_a_free_thread_and_rounds_or_a_thread_that_still_searches():
    sketches = [Sketch((task(f"What of part {n}?", Need.OPEN),), difficulty=HARD) for n in range(4)]
    full = planned(*sketches)
    with pytest.raises(BadPlan, match="at most 30 rounds"):
        edits.with_task(full, SPEED, [], 0, BALANCED)
    assert edits.with_task(full, SPEED, [], 2, BALANCED).threads[4].tasks == (SPEED,)
    assert edits.with_task(full, SPEED, [1], 0, BALANCED).threads[1].tasks[-1] == SPEED


def test_a_choice_gives_a_task_to_the_side_that_no_other_task_asks_about():
    topics = ["Which is better, Lantern or Beacon?", "How does Lantern store messages?"]
    tasks = sub_questions(topics, " ".join(topics), ["Lantern", "Beacon"], remit(Depth.QUICK))
    assert ["Beacon" in task.topic for task in tasks] == [False, True]


def test_an_edit_gives_the_same_plan_when_it_is_sent_twice_and_outlasts_a_new_task():
    document = TWO.model_dump(mode="json")
    document["threads"][0] |= {"kind": "regulatory", "complexity": "complex"}
    once = edits.edited(TWO, document, remit())
    assert edits.edited(once, document, remit()).threads[0].stages == once.threads[0].stages
    topics = [*(task.topic for task in once.tasks), "Who maintains Beacon?"]
    assert edits.with_topics(once, topics, remit()).threads[0] == once.threads[0]
