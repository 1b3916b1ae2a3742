from engine.pipeline import Gate, Run, State, Strand, Wait, Work, next_moves

OPENING = frozenset({Run(Work.INDEX), Run(Work.PLAN), Wait(Gate.PLAN)})


def story_of(thread):
    done, story = set(), []
    while moves := next_moves(State(frozenset(done), (thread,))):
        done.update(moves)
        story += [move.work if isinstance(move, Run) else f"{move.gate}?" for move in moves]
    return " ".join(story)


def test_a_session_runs_its_moves_in_order():
    assert story_of(Strand(1, (1,), rounds=2, verify_rounds={1: 2})) == (
        "index plan plan? anchor generate generate critique critique? revise verify verify "
        "verification? synthesize report"
    )


def test_a_round_serves_all_of_its_thread_s_tasks():
    assert "anchor anchor generate critique critique" in story_of(Strand(1, (1, 2)))


def test_a_task_at_a_checkpoint_blocks_no_other():
    drafted = {Run(Work.ANCHOR, 1), Run(Work.ANCHOR, 2), Run(Work.GENERATE, thread=1)}
    done = OPENING | drafted | {Run(Work.CRITIQUE, 1)}
    assert next_moves(State(done, (Strand(1, (1, 2)), Strand(2, (3,))))) == [
        Wait(Gate.CRITIQUE, 1),
        Run(Work.CRITIQUE, 2),
        Run(Work.ANCHOR, 3),
    ]


def test_a_thread_whose_tasks_have_failed_does_not_hold_up_the_report():
    assert next_moves(State(OPENING, (Strand(1, ()),))) == [Run(Work.REPORT)]


def test_a_plan_that_was_sent_back_is_made_again():
    assert next_moves(State(OPENING, plans_sent_back=1)) == [Run(Work.PLAN, turn=1)]


def test_at_a_cap_only_the_report_is_left():
    assert next_moves(State(OPENING, (Strand(1, (1,)),), at_cap=True)) == [Run(Work.SALVAGE)]
