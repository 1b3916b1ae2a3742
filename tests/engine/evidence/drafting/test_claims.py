import pytest

from engine.evidence.drafting.claims import atoms, kind_of
from tests.fakes import Script, desk, first_draft, passage, question
from tests.samples import ON_DISK, RETENTION, SPEED


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (ON_DISK, "fact"),
        ("Lantern 3.1 added SHA256 checksums in 2024.", "fact"),
        (SPEED, "figure"),
        ("营收增长了12%。", "figure"),
        ("The paper “Logs at Scale” describes the design.", "reference"),
        ("Lampctl is a command-line tool for Lantern.", "reference"),
        ("《统计学习方法》介绍了这种算法。", "reference"),
    ],
)
def test_a_claim_has_a_kind(text, kind):
    assert kind_of(text) == kind


def test_two_facts_become_two_claims_unless_one_leans_on_the_other():
    assert atoms(f"{ON_DISK[:-1]}; {RETENTION} {SPEED}") == [ON_DISK, RETENTION, SPEED]
    assert len(atoms(f"{ON_DISK} It never compacts that log file.")) == 1


@pytest.mark.parametrize(
    "source",
    [
        "In 2019, Lantern stores messages in memory.",
        "Since version 3, Lantern stores messages in memory.",
        "Lantern stores messages in memory if the disk is full.",
        "Its maker says that Lantern stores messages in memory.",
    ],
)
def test_a_claim_gets_back_the_period_version_condition_or_speaker_that_it_shed(source):
    llm = Script(draft={"P1": ["Lantern stores messages in memory."]})
    draft = first_draft(desk(llm, passage(source)), question("How does Lantern store messages?"))
    assert [claim.text for claim in draft.claims] == [source]
