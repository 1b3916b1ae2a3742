from engine.pipeline import Gate, Run, State, Wait, Work, next_moves

OPENING = frozenset({Run(Work.INDEX), Run(Work.PLAN), Wait(Gate.PLAN)})


def test_a_session_runs_its_moves_in_order():
    done, story = set(), []
    while moves := next_moves(State(frozenset(done), tasks=(1,))):
        done.update(moves)
        story += [move.work if isinstance(move, Run) else f"{move.gate}?" for move in moves]
    assert " ".join(story) == (
        "index plan plan? anchor generate critique critique? revise verify verification? "
        "synthesize report"
    )


def test_a_task_at_a_checkpoint_blocks_no_other():
    drafted = {Run(work, 1) for work in (Work.ANCHOR, Work.GENERATE, Work.CRITIQUE)}
    moves = next_moves(State(OPENING | drafted, tasks=(1, 2)))
    assert moves == [Wait(Gate.CRITIQUE, 1), Run(Work.ANCHOR, 2)]


def test_a_failed_task_does_not_hold_up_the_report():
    assert next_moves(State(OPENING, tasks=(1,), failed_tasks=frozenset({1}))) == [Run(Work.REPORT)]


def test_a_plan_that_was_sent_back_is_made_again():
    assert next_moves(State(OPENING, tasks=(1,), plans_sent_back=1)) == [Run(Work.PLAN, turn=1)]
