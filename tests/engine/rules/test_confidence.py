from dataclasses import replace

from engine.rules.confidence import task_confidence
from engine.values import Assessment, Claim, Ruling, Verdict
from tests.fakes import confirmed

TOPIC = "How does Lantern store messages?"
THREE = [confirmed(f"Lantern stores messages in way {n}.", source=n) for n in range(3)]


def backed_twice(claim):
    evidence = (*claim.assessment.evidence, *confirmed(claim.text, source=9).assessment.evidence)
    return replace(claim, assessment=replace(claim.assessment, evidence=evidence))


def test_a_full_answer_from_independent_sources_is_as_good_as_its_support():
    assert task_confidence(TOPIC, list(map(backed_twice, THREE))) == 0.9


def test_few_claims_and_one_source_each_count_for_less():
    assert task_confidence(TOPIC, THREE) == 0.72
    assert task_confidence(TOPIC, THREE[:1]) == 0.5


def test_a_dispute_lowers_it():
    disputed = Claim("Lantern stores nothing.", None, Assessment(Verdict.DISPUTED))
    assert task_confidence(TOPIC, [*THREE, disputed]) == 0.54


def test_relevant_claims_in_other_words_earn_less_but_something():
    in_other_words = task_confidence("Where is mail kept?", THREE)
    assert 0 < in_other_words < task_confidence(TOPIC, THREE)


def test_irrelevant_and_rejected_claims_earn_nothing():
    assert task_confidence(TOPIC, [replace(c, ruling=Ruling.REJECTED) for c in THREE]) == 0
    assert task_confidence(TOPIC, [replace(c, relevant=False) for c in THREE]) == 0
