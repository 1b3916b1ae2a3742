import random
from dataclasses import replace

import pytest

from engine.rules.convergence import (
    Progress,
    Spent,
    meets_target,
    next_search,
    stop_reason,
    task_level,
    unanswered_subjects,
    verifies_again,
)
from engine.rules.levels import Standing
from engine.values import Assessment, Level, Ruling, Stage, Stop, Strategy, Verdict
from tests.fakes import brief, confirmed

SURVEY, EXTRACT, DIVERSIFY, VERIFY = Stage
BUDGET = dict.fromkeys(Stage, 2)
MET = Standing(Level.CORROBORATED, Level.VERIFIED)
SHORT = Standing(Level.CORROBORATED, Level.SUPPORTED)


def run(budget, tasks, found):
    """As the app drives the rules. `tasks` and `found` are functions of the rounds run so far."""
    progress = Progress(budget, (), tasks(0))

    def after(stage):
        count = len(progress.rounds)
        return Progress(budget, (*progress.rounds, Spent(stage, found(count))), tasks(count + 1))

    while stage := next_search(progress):
        progress = after(stage)
    while VERIFY in budget and (not progress.spent[VERIFY] or verifies_again(progress)):
        progress = after(VERIFY)
    return progress


def outcome(*tasks, found=1):
    progress = run(BUDGET, lambda _: tasks, lambda _: found)
    return "".join(one.stage[0] for one in progress.rounds), stop_reason(progress)


def test_a_thread_that_meets_its_targets_still_runs_each_stage_once():
    assert outcome(MET) == ("sedv", Stop.TARGETS_MET)


def test_a_corroborated_answer_is_enough_where_the_target_was_higher():
    assert outcome(Standing(Level.VERIFIED, Level.CORROBORATED)) == ("sedv", Stop.SUBJECTS_ANSWERED)


@pytest.mark.parametrize("lagging", [SHORT, replace(MET, gaps=("And on Windows?",))])
def test_one_task_that_falls_short_spends_the_budget(lagging):
    assert outcome(MET, lagging) == ("sedsedvv", Stop.BUDGET)


def test_it_stops_after_four_rounds_with_nothing_new_and_still_verifies():
    assert outcome(SHORT, found=0) == ("sedsv", Stop.PLATEAU)


def test_two_barren_rounds_change_the_strategy_and_three_recommend_stopping():
    def after(*found):
        progress = Progress(BUDGET, tuple(Spent(SURVEY, count) for count in found), (SHORT,))
        return progress.strategy, progress.advises_stopping

    assert after(0, 0, 1, 0) == (Strategy.FOLLOW_GAPS, False)
    assert after(1, 0, 0) == (Strategy.REWORD, False)
    assert after(0, 0, 0) == (Strategy.REWORD, True)


def test_a_target_is_not_met_before_each_stage_has_run():
    assert not meets_target(MET, Progress(BUDGET, (Spent(SURVEY, 1), Spent(VERIFY, 0)), (MET,)))


def test_no_run_spends_more_than_its_budget():
    rng = random.Random(0)
    for _ in range(500):
        budget = {stage: rng.randint(1, 3) for stage in rng.sample(list(Stage), rng.randint(1, 4))}
        progress = run(
            budget, lambda _: (rng.choice([MET, SHORT, SHORT]),), lambda _: rng.choice([0, 0, 3])
        )
        assert all(0 < count <= budget[stage] for stage, count in progress.spent.items())
        assert progress.spent[VERIFY] >= (VERIFY in budget)


def test_a_task_s_level_is_the_lowest_among_the_claims_that_answer_it():
    weak = confirmed("Lantern is fast.")
    first_hand = replace(weak.assessment.evidence[0], primary=True)
    strong = replace(weak, assessment=replace(weak.assessment, evidence=(first_hand,)))
    others = [
        replace(weak, relevant=False),
        replace(weak, ruling=Ruling.REJECTED),
        replace(weak, assessment=Assessment(Verdict.UNVERIFIED)),
    ]
    assert task_level([strong, weak]) is Level.SUPPORTED
    assert task_level([strong, *others]) is Level.VERIFIED
    assert task_level(others) is Level.SPECULATIVE


def test_a_subject_that_nothing_speaks_of_is_a_gap():
    claims = {"How fast are Lantern and Beacon?": [confirmed("Lantern is fast.")]}
    assert unanswered_subjects(brief("?", "Lantern", "Beacon"), claims) == ("Beacon",)
