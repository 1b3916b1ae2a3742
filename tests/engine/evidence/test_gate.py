from engine.evidence.gate import gated
from engine.evidence.judges.nli import EntailmentJudge
from tests.fakes import Gullible, confirmed
from tests.samples import ON_DISK, RETENTION, SPEED

DISK, KEPT, FAST = CLAIMS = [confirmed(text) for text in (ON_DISK, RETENTION, SPEED)]


def through_gate(prose):
    return [(s.text, s.claims) for s in gated(EntailmentJudge(Gullible()), "test", prose, CLAIMS)]


def test_a_sentence_cites_every_claim_that_it_draws_on():
    joined = "Lantern stores messages in an append-only log on disk, for 7 days by default."
    assert through_gate(joined) == [(joined, (DISK, KEPT))]


def test_a_sentence_that_does_not_follow_is_replaced_by_its_claim():
    assert through_gate("Lantern delivers 90,000 messages a second.") == [(SPEED, (FAST,))]


def test_a_sentence_with_no_basis_is_dropped():
    assert through_gate(f"Penguins cannot fly. {SPEED}") == [(SPEED, (FAST,))]


def test_the_llm_s_own_citations_and_inferences_are_removed():
    assert through_gate(f"As a result, {SPEED[:-1]} [7].") == [(SPEED, (FAST,))]


def test_a_repeated_sentence_is_said_once():
    assert len(through_gate(f"{SPEED} Also, {SPEED}")) == 1
