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
