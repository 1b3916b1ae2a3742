"""Judges whose models say yes to everything, so that only code stands in the way."""

import re

from engine.evidence.judges.llm import LLMJudge
from engine.evidence.judges.nli import EntailmentJudge
from engine.ports import Entailment
from sessions_app.checks import Row, check_rows
from tests.fakes import Script, asker


class Believer:
    def entail(self, name, pairs):
        return [Entailment(0.99, 0.0)] * len(pairs)


def picking(*words, verdict="supported"):
    """An LLM judge that picks the lines which hold any of the words, or else all."""

    def reply(prompt):
        keyed = re.findall(r"^\[(S\d+)\] (.*)", prompt, re.MULTILINE)
        keys = [key for key, text in keyed if not words or any(word in text for word in words)]
        return {"sentences": keys, "verdict": verdict}

    return LLMJudge(asker(Script(judge=reply)))


BELIEVERS = [EntailmentJudge(Believer()), picking()]


def checked(judge, claim, text, title="Acme"):
    (result,) = check_rows(
        judge, [Row(id=1, claim=claim, evidence=[{"title": title, "text": text}])]
    )
    return result
