import pytest

from engine.rules.planning.topics import topics_for
from engine.rules.queries import wants_remedy
from engine.rules.sharing import deal


def test_repeated_and_empty_topics_are_dropped():
    proposed = ["Is it fast?", "is it FAST", " ", "?", "Is it safe?"]
    assert topics_for("Fast", "", proposed, 5, trusted=True) == ("Is it fast?", "Is it safe?")


@pytest.mark.parametrize(
    ("ending", "proposed", "second"),
    [
        (
            "what does it cost?",
            ["What does it cost?", "Who knows best?"],
            "What does log mode cost?",
        ),
        ("how are conflicts handled?", [], "How are conflicts handled? (log mode)"),
        ("why is log mode slow?", [], "Why is log mode slow?"),
        ("how is it set up?", ["How is the log mode set up?"], "How is the log mode set up?"),
    ],
)
def test_a_small_model_s_plan_keeps_to_the_goal_s_own_clauses(ending, proposed, second):
    first = "When should I use log mode in Lantern"
    topics = topics_for(f"{first}, and {ending}", "Lantern", proposed, 2, trusted=False)
    assert topics == (f"{first}?", second)


def test_a_useless_proposal_falls_back_on_the_goal():
    assert topics_for("Lantern", "", [""], 5, trusted=True) == ("Lantern?",)


def test_the_task_with_no_good_second_choice_gets_the_contested_passage():
    wishes = {"a": {"x": 1.0, "y": 0.9}, "b": {"x": 1.0, "y": 0.5}}
    assert deal(wishes, 1) == {"a": ["y"], "b": ["x"]}


def test_a_passage_that_both_tasks_need_goes_to_both():
    wishes = {"a": {"x": 1.0, "y": 0.2}, "b": {"x": 1.0, "y": 0.3}}
    assert [hand[0] for hand in deal(wishes, 2).values()] == ["x", "x"]


def test_topics_that_differ_by_one_small_word_are_both_kept():
    proposed = ("When should I use C?", "When should I not use C?", "When should I use C++?")
    assert topics_for("C", "", proposed, 5, trusted=True) == proposed


def test_a_plan_of_filler_still_researches_the_goal():
    assert (
        topics_for("Is Lantern fast?", "", ["Lorem ipsum"], 3, trusted=True)[0]
        == "Is Lantern fast?"
    )


def test_each_stands_for_both_sides_of_a_comparison():
    goal = "How does log mode differ from tape, and when should I use each?"
    assert topics_for(goal, "", [], 2, trusted=False)[1] == "When should I use log mode or tape?"


def test_a_later_clause_is_labelled_with_a_name_and_not_with_a_verb():
    goal = "How does Lantern store a message, and what happens when a disk fills?"
    assert topics_for(goal, "", [], 2, False)[1] == "What happens when a disk fills? (Lantern)"


@pytest.mark.parametrize(
    ("question", "remedy"),
    [
        ("How can deadlocks be avoided?", True),
        ("How are conflicts handled?", True),
        ("How does Lantern handle Unicode?", False),
        ("When should I avoid Lantern?", False),
    ],
)
def test_a_remedy_is_told_from_a_mechanism_and_a_drawback(question, remedy):
    assert wants_remedy(question) is remedy


def test_a_small_model_s_question_on_a_year_that_nobody_named_is_dropped():
    goal, proposed = "How did Acme's margins move?", ["What were Acme's margins in 2026?"]
    assert topics_for(goal, "Acme", proposed, 2, trusted=False) == (goal,)
