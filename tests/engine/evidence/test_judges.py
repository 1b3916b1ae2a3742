import pytest

from engine.errors import Hiccup, Outage
from engine.evidence.judges.both import BothJudges
from engine.evidence.judges.llm import LLMJudge
from engine.evidence.judges.nli import EntailmentJudge
from engine.ports import Case, Entailment
from engine.values import Stance, Verdict
from tests.fakes import Gullible, Script, asker, passage

REPORT = passage("Costs were flat. Sales grew 12% in 2024. Staff numbers held.", start=100)
TRUE = "Sales grew 12% in 2024."


def judged(judge, statement, *passages):
    return judge.judge("test", [Case(statement, passages or (REPORT,))])[0]


def llm_judge(line=None):
    return LLMJudge(asker(Script(judge=line)))


class Contrary:
    def entail(self, pairs):
        return [Entailment(0.0, 0.999)] * len(pairs)


@pytest.mark.parametrize("judge", [EntailmentJudge(Gullible()), llm_judge()])
def test_the_quote_is_the_supporting_sentence_cut_by_offset(judge):
    judgement = judged(judge, TRUE)
    (evidence,) = judgement.evidence
    assert judgement.verdict is Verdict.CONFIRMED
    assert (evidence.quote.text, evidence.quote.start) == (TRUE, 117)


def test_support_may_span_sentences():
    judgement = judged(EntailmentJudge(Gullible()), "Costs were flat while sales grew 12%.")
    assert judgement.evidence[0].quote.text == f"Costs were flat. {TRUE}"


@pytest.mark.parametrize(
    "judge", [EntailmentJudge(Gullible()), llm_judge({"sentences": ["S2"], "verdict": "supported"})]
)
@pytest.mark.parametrize(
    "statement", ["Sales grew 21% in 2024.", "Sales grew 12% in 2024 (doi 10.1234/x)."]
)
def test_no_judge_can_confirm_a_number_or_link_that_the_source_lacks(judge, statement):
    assert judged(judge, statement).verdict is not Verdict.CONFIRMED


def test_a_contradiction_counts_only_on_the_same_subject():
    judge = EntailmentJudge(Contrary())
    dispute = judged(judge, "Sales fell 12% in 2024.")
    assert (dispute.verdict, dispute.evidence[0].stance) == (Verdict.DISPUTED, Stance.CONTRADICTS)
    assert judged(judge, "The office is in Oslo.").verdict is Verdict.UNVERIFIED


@pytest.mark.parametrize("keys", [["S9"], [], ["S1"]])
def test_an_llm_s_yes_needs_a_real_sentence_on_the_subject(keys):
    judgement = judged(llm_judge({"sentences": keys, "verdict": "supported"}), "Sales grew.")
    assert (judgement.verdict, judgement.evidence) == (Verdict.UNVERIFIED, ())


@pytest.mark.parametrize(("line", "reason"), [(Hiccup("Slow down."), "Slow down"), ("?", "JSON")])
def test_a_judge_that_fails_leaves_the_claim_unchecked(line, reason):
    judgement = judged(llm_judge(line), TRUE)
    assert judgement.verdict is Verdict.UNCHECKED
    assert reason in judgement.reason


def test_a_bad_key_is_not_the_claim_s_problem():
    with pytest.raises(Outage):
        judged(llm_judge(Outage("Bad key.")), TRUE)


def test_judges_who_disagree_confirm_nothing():
    doubter = llm_judge({"sentences": [], "verdict": "not stated"})
    believer = EntailmentJudge(Gullible())
    assert judged(BothJudges(believer, doubter), TRUE).verdict is Verdict.UNVERIFIED
    assert judged(BothJudges(believer, llm_judge()), TRUE).verdict is Verdict.CONFIRMED


def test_an_entailment_model_cannot_confirm_an_invention_in_other_words():
    class Credulous:
        def entail(self, pairs):
            return [Entailment(0.99, 0.0)] * len(pairs)

    invention = "Sales teams were restructured around regional partners."
    assert judged(EntailmentJudge(Credulous()), invention).verdict is Verdict.UNVERIFIED
