import pytest

from engine.evidence.judges.nli import EntailmentJudge
from engine.evidence.writing.gate import ReportGate
from engine.values import Passing
from tests.fakes import Gullible, confirmed
from tests.samples import ON_DISK, RETENTION, SPEED

DISK, KEPT, FAST = CLAIMS = [confirmed(text) for text in (ON_DISK, RETENTION, SPEED)]


def passed(prose, rewrite=lambda _, failed: failed.text):
    return ReportGate(EntailmentJudge(Gullible()), rewrite)("test", prose, CLAIMS)


def through_gate(prose):
    return [(sentence.text, sentence.claims) for sentence in passed(prose)]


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


def test_a_sentence_that_fails_is_rewritten_once():
    tries = []

    def rewrite(_, failed):
        tries.append(failed.text)
        return "Lantern delivers 12,000 messages a second."

    wrong = "Lantern delivers 90,000 messages a second."
    first, second = passed(f"{ON_DISK} {wrong}", rewrite)
    assert tries == [wrong]
    assert (first.passing, second.passing) == (Passing.AS_WRITTEN, Passing.REWRITTEN)
    assert second.claims == (FAST,)


@pytest.mark.parametrize("again", ["Lantern delivers 80,000 messages.", "", "Penguins swim."])
def test_a_rewrite_that_fails_too_gives_way_to_the_claim(again):
    (sentence,) = passed("Lantern delivers 90,000 messages a second.", lambda *_: again)
    assert (sentence.text, sentence.passing) == (SPEED, Passing.REPLACED)


def test_a_transition_is_kept_only_where_it_leads_to_a_statement():
    transition = "Several other points matter here."
    assert through_gate(f"{transition} {SPEED} {transition}") == [
        (transition, ()),
        (SPEED, (FAST,)),
    ]
