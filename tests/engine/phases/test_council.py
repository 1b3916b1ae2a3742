import pytest

from engine.appetite import EMBEDDED
from engine.phases.council import council
from engine.thinking.values import Disagreement
from engine.values import Depth, Draft
from tests.fakes import Script, confirmed, desk, question
from tests.samples import ON_DISK, SPEED


def small_debate(**lines):
    def opening(prompt):
        return {"answer": SPEED if "Advocate" in prompt else ON_DISK, "rests_on": ["F1"]}

    bench = desk(Script(opening=opening, **lines), appetite=EMBEDDED)
    draft = Draft(claims=(confirmed(ON_DISK), confirmed(SPEED, source=2)))
    return council(bench, question("How does Lantern store messages?"), draft, Depth.QUICK)[0]


@pytest.mark.parametrize(("point", "is_kept"), [(SPEED, True), ("Lantern is simpler.", False)])
def test_a_small_moderator_records_only_what_an_expert_said(point, is_kept):
    dispute = {"point": point, "settled_by": "The difference is negligible."}
    debate = small_debate(moderator={"agreements": [], "disagreements": [dispute]})
    assert debate.disagreements == (Disagreement(point, ""),) * is_kept


def test_a_small_model_s_reply_that_breaks_off_ends_at_its_last_whole_sentence():
    debate = small_debate(rebuttal={"rebuttal": f"{ON_DISK} Lantern messages are "})
    assert {position.rebuttal for position in debate.positions} == {ON_DISK}


def hosted_debate(**lines):
    draft = Draft(claims=(confirmed(ON_DISK), confirmed(SPEED, source=2)))
    asked = question("How does Lantern store messages?")
    return council(desk(Script(**lines)), asked, draft, Depth.QUICK)[0]


def test_a_council_whose_openings_are_all_refused_holds_and_agrees_nothing():
    debate = hosted_debate(
        opening={"answer": "It loses 42 messages a day.", "rests_on": ["F1"]},
        moderator={"agreements": ["Lantern stores messages."], "disagreements": []},
    )
    assert [(one.opening, one.claims) for one in debate.positions] == [("", ())] * 3
    assert debate.agreements == ()


@pytest.mark.parametrize(
    ("test", "is_kept"),
    [
        ("A 30-day retention test on a 3-node cluster.", True),
        ("A run of Jepsen against it.", True),
        ("The figures at https://made.example/up.", False),
        ("The trial in doi:10.1000/182.", False),
    ],
)
def test_what_would_settle_a_point_may_be_specific_but_cites_nothing(test, is_kept):
    dispute = {"point": "Whether it keeps messages long enough.", "settled_by": test}
    debate = hosted_debate(moderator={"agreements": [], "disagreements": [dispute]})
    assert [one.settled_by for one in debate.disagreements] == [test * is_kept]
