import pytest

from engine.errors import BadInput
from engine.values import Ruling
from sessions_app.actions.checkpoints import Decision, decide
from sessions_app.actions.sessions import run_automatically
from sessions_app.models import Claim, JobState
from sessions_app.selectors.sessions import waiting_checkpoints
from tests.samples import BACKUPS, ON_DISK, RETENTION


@pytest.fixture
def reach(start, work, user):
    """The first checkpoint of a kind, with every earlier one accepted."""

    def until(kind):
        session = work(start(auto=False))
        while (checkpoint := waiting_checkpoints(session).first()).kind != kind:
            decide(checkpoint, user, Decision())
            work(session)
        return checkpoint

    return until


@pytest.fixture
def finish(work, user):
    def after(checkpoint, **decision):
        decide(checkpoint, user, Decision(**decision))
        run_automatically(checkpoint.session_id, checkpoint.session.owner)
        return work(checkpoint.session)

    return after


def test_a_waiting_session_holds_no_job(reach):
    session = reach("critique").session
    assert session.status == "waiting"
    assert not session.jobs.exclude(state=JobState.DONE).exists()


def test_one_task_goes_on_while_the_other_waits(reach, work, user):
    checkpoint = reach("critique")
    decide(checkpoint, user, Decision())
    phases = work(checkpoint.session).tasks.values_list("phase", flat=True)
    assert list(phases) == ["verified", "critiqued"]


def test_an_edited_plan_is_the_one_that_runs(reach, finish):
    session = finish(reach("plan"), topics=("How are backups of Lantern taken?",))
    assert BACKUPS in [claim.text for claim in session.tasks.get().claims.all()]


def test_a_plan_that_is_sent_back_is_made_again_with_the_feedback(reach, work, user, llm):
    checkpoint = reach("plan")
    decide(checkpoint, user, Decision(feedback="Cover backups."))
    assert waiting_checkpoints(work(checkpoint.session)).get().turn == 1
    assert "The user said: Cover backups." in llm.asked("brief")[1]


def test_a_challenge_brings_new_evidence_into_the_report(reach, finish):
    challenge = "How are backups taken with a snapshot?"
    assert f"{BACKUPS} [" in finish(reach("critique"), challenges=(challenge,)).report


def test_a_rejected_claim_is_not_stated(reach, finish):
    checkpoint = reach("verification")
    report = finish(
        checkpoint, rulings={Claim.objects.get(text=RETENTION).pk: Ruling.REJECTED}
    ).report
    assert report.count(RETENTION) == 1
    assert f"**Rejected by analyst**: {RETENTION}" in report


@pytest.mark.parametrize(
    ("text", "verdict"),
    [("Lantern stores messages on disk.", "confirmed"), ("Lantern uses tape.", "unverified")],
)
def test_an_edited_claim_is_judged_again(reach, finish, text, verdict):
    checkpoint, claim = reach("verification"), Claim.objects.get(text=ON_DISK)
    finish(checkpoint, edits={claim.pk: text})
    claim.refresh_from_db()
    assert (claim.text, claim.drafted_text, claim.verdict) == (text, ON_DISK, verdict)


def test_auto_mode_is_recorded_as_such(start, work):
    session = work(start())
    assert set(session.checkpoints.values_list("automatic", "decided_by")) == {(True, None)}


def test_the_second_person_to_decide_is_told(reach, user):
    checkpoint = reach("plan")
    stale = type(checkpoint).objects.get(pk=checkpoint.pk)
    decide(checkpoint, user, Decision())
    with pytest.raises(BadInput, match="already been decided, by analyst"):
        decide(stale, user, Decision(feedback="No."))


@pytest.mark.parametrize(
    ("kind", "decision", "message"),
    [
        ("plan", Decision(challenges=("Why?",)), "is on the plan"),
        ("plan", Decision(topics=()), "1 to 15 tasks"),
        ("plan", Decision(feedback=" "), "feedback is empty"),
        ("critique", Decision(challenges=("Fine.", "x" * 1001)), "over the limit"),
        ("verification", Decision(rulings={0: Ruling.REJECTED}), "not at this checkpoint"),
    ],
)
def test_a_decision_that_does_not_fit_changes_nothing(reach, user, kind, decision, message):
    checkpoint = reach(kind)
    with pytest.raises(BadInput, match=message):
        decide(checkpoint, user, decision)
    assert checkpoint in waiting_checkpoints(checkpoint.session)
    assert not checkpoint.session.tasks.filter(weaknesses__raised_by=user).exists()


def test_a_rejection_covers_the_same_claim_in_another_task(reach, work, user, finish, llm):
    topics = ["How does Lantern store messages?", "Where does Lantern store messages?"]
    llm.lines["brief"] = {"questions": topics, "product_or_organisation": "Lantern"}
    first = reach("verification")
    decide(first, user, Decision())
    while (last := waiting_checkpoints(work(first.session)).first()).kind != "verification":
        decide(last, user, Decision())
    report = finish(last, rulings={last.task.claims.get(text=RETENTION).pk: Ruling.REJECTED}).report
    assert first.task.claims.filter(text=RETENTION).exists()
    assert report.count(RETENTION) == 1
