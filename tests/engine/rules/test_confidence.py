from dataclasses import replace

from engine.rules.confidence import task_confidence
from engine.values import Claim, Judgement, Ruling, Verdict
from tests.fakes import confirmed

TOPIC = "How does Lantern store messages?"
THREE = [confirmed(f"Lantern stores messages in way {n}.", source=n) for n in range(3)]


def test_a_full_answer_from_several_sources_is_as_good_as_its_support():
    assert task_confidence(TOPIC, THREE) == 0.9


def test_few_claims_and_one_source_count_for_less():
    assert task_confidence(TOPIC, THREE[:1]) == 0.54
    assert task_confidence(TOPIC, [confirmed(claim.text, confidence=1) for claim in THREE]) == 0.85


def test_a_dispute_lowers_it():
    disputed = Claim("Lantern stores nothing.", None, Judgement(Verdict.DISPUTED))
    assert task_confidence(TOPIC, [*THREE, disputed]) == 0.68


def test_irrelevant_and_rejected_claims_earn_nothing():
    assert task_confidence("Who makes cheese?", THREE) == 0
    assert task_confidence(TOPIC, [replace(c, ruling=Ruling.REJECTED) for c in THREE]) == 0
