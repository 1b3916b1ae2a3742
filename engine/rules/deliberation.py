"""How a task is thought about: its pattern, whether it branches, and whether a council meets."""

import re
from collections.abc import Sequence

from engine.domain import Domain
from engine.options import Options, Pattern
from engine.plans import Grade
from engine.rules.fields import rival_topic
from engine.rules.planning.topics import is_report_work
from engine.text.sentences import sentences
from engine.text.terms import coverage, terms
from engine.thinking.values import Branch, Trigger
from engine.values import Claim, Depth

CURRENT = re.compile(r"\b(?:current(?:ly)?|latest|newest|this year|today)\b|最新|目前|今年", re.I)

_DESIGN = re.compile(
    r"\bhow (?:best to |to |(?:should|would) (?:I|we|you) )(?:best )?(?:build|implement)\b"
    r"|\bhow (?:best to |to |(?:can|could|do|should|would) (?:I|we|you) )(?:best )?"
    r"(?:architect|design|structure)\b|\bhow (?:can|do) (?:I|we) (?:build|implement) an?\b"
    r"|^(?:please |help (?:me|us) )?design\b"
    r"|\b(?:best|right) (?:approach|architecture|design|way) (?:for|to)\b"
    r"|\b(?:should|do) (?:I|we) (?:\w+ ){1,8}or\b"
    r"|\b(?:what|which) (?:[\w-]+ ){1,4}(?:should (?:I|we)|to) (?:adopt|choose|pick|use)\b"
    r"|(?:如何|怎么|怎样)(?:设计|选择|实现)|(?:^|请|帮我们?)设计一?[个套种款]|选型"
    r"|哪一?[个种款](?:更|比较好|好|合适|适合)|[该要](?:选择?|使?用)(?:什么|哪)",
    re.IGNORECASE,
)
# Nothing but the options, as in "Kafka or RabbitMQ?"
_OPTION = r"[\w.+#/-]+(?: [\w.+#/-]+){0,2}"
_BARE_OPTIONS = re.compile(
    r"(?:^|: )(?!(?:are|can|could|did|do|does|has|have|how|is|true|was|were|wh(?:at|en|ere|o|y)"
    rf"|will|yes)\b){_OPTION}(?:, {_OPTION})*,? or {_OPTION}(?: ?[?？:,]|$| for )",
    re.IGNORECASE,
)
_VERSUS = re.compile(r"\w (?:vs\.?|versus) \w", re.IGNORECASE)
# A lawsuit or a match is named like a choice.
_CONTEST = re.compile(
    r"^(?:who|(?:how |wh\w+ )?(?:did|happened|was|were))\b"
    r"|\b(?:court|lawsuit|overturn\w*|ruling|who won)\b|判决|裁决|一案",
    re.IGNORECASE,
)
# 还是 means "or", but also "still".
_STILL = re.compile(
    r"(?:为什么|为何|为啥|怎么(?!选)|虽然|尽管)[^，,。？?]*还是|(?:但是?|却|可是|[了后][，,]?)还是"
    r"|还是(?:很|太|挺|非常|这么|那么|无法|不行|不能|没有?用|会|报错|失败|慢\b)"
)
_DERIVED = re.compile(r"\b(?:calculate|derive|estimate|prove)\b|计算|推导|估算|证明", re.IGNORECASE)
# Those of drawbacks and risks are in aspects.toml, and have been looked for already.
_SIGNS = {
    "pros": re.compile(
        r"\b(?:advantage|allow|benefit|better|easi|enabl|faster|more|simpl|support)"
    ),
    "speed": re.compile(r"\b(?:delay|fast|latency|overhead|perform|second|slow|throughput)"),
}
_RATINGS = {Grade.LOW: -1, Grade.MEDIUM: 0, Grade.HIGH: 1, None: 0}
_MOST_COUNTED = 3


def is_choice(question: str, names: Sequence[str] = ()) -> bool:
    return is_report_work(question, names) or bool(
        any(_DESIGN.search(one) or _BARE_OPTIONS.search(one) for one in sentences(question))
        or (_VERSUS.search(question) and not _CONTEST.search(question))
        or "还是" in _STILL.sub("", question)
    )


def names_options(question: str) -> bool:
    return bool(re.search(r"\b(?:between|compare|or|versus|vs)\b|还是|[和与或]", question, re.I))


def pattern_for(topic: str, options: Options, discerning: bool) -> Pattern:
    """A small model only reflects, unless it is told otherwise: its other thoughts lead nowhere."""
    if options.thinking.pattern or not discerning:
        return options.thinking.pattern or Pattern.REFLECTION
    cued = (
        (is_choice(topic), Pattern.TREE_OF_THOUGHT),
        (_DERIVED.search(topic), Pattern.CHAIN_OF_THOUGHT),
        (CURRENT.search(topic), Pattern.REACT),
    )
    return next((pattern for cue, pattern in cued if cue), Pattern.REFLECTION)


def branching_topics(goal: str, topics: Sequence[str], names: Sequence[str]) -> list[str]:
    """A choice that the goal asks for is no task, so its first task explores it."""
    own = [topic for topic in topics if is_choice(topic)]
    return list(topics[:1]) if is_choice(goal, names) else own


def fits_column(claim: Claim, aspect: str, approach: str, rivals: Sequence[str]) -> bool:
    """For a model that copies any sentence that it is shown: is it about this approach, and could
    it be an advantage, a figure or a drawback?"""
    if not (cited := claim.cited):
        return False
    # A title such as "SQLite's built-in printf()" is about a part of it, and no more.
    title = cited.title * (len(terms(cited.title) - terms(approach)) <= 1)
    above = f"{title} {cited.heading} {cited.lead or sentences(cited.text)[0]}"
    named = [one for one in (approach, *rivals) if coverage(one, claim.text) == 1]
    subject = min(named, key=lambda one: claim.text.casefold().find(one.casefold()), default="")
    is_own = subject == approach or (
        not named
        and coverage(approach, above) == 1
        and not any(coverage(rival, above) == 1 for rival in rivals)
    )
    return is_own and (aspect not in _SIGNS or bool(_SIGNS[aspect].search(claim.text)))


def ranked(branches: Sequence[Branch]) -> list[Branch]:
    """Best first. One of which nothing is confirmed comes last, although it has no cons."""
    return sorted(branches, key=lambda b: (not any(c.usable for c in b.claims), -_merit(b)))


def _merit(branch: Branch) -> int:
    pros, cons = (
        min(sum(c.usable for c in side), _MOST_COUNTED) for side in (branch.pros, branch.cons)
    )
    return pros - cons + _RATINGS[branch.performance] - _RATINGS[branch.complexity]


def council_trigger(
    topic: str,
    confidence: float | None,
    claims: Sequence[Claim],
    depth: Depth,
    domain: Domain,
    options: Options,
) -> Trigger | None:
    """`confidence` is that after generation, and None at any later time."""
    if options.council:
        return Trigger.ASKED
    if depth is Depth.QUICK or not options.council_auto_trigger:
        return None
    if confidence is not None and confidence < options.council_confidence_threshold:
        return Trigger.LOW_CONFIDENCE
    if any(map(_divides_authorities, claims)):
        return Trigger.CONTRADICTION
    return Trigger.RIVAL_SCHOOLS if rival_topic(domain, topic) else None


def _divides_authorities(claim: Claim) -> bool:
    sides = {evidence.stance for evidence in claim.assessment.evidence if evidence.primary}
    return len(sides) == 2 and any(not c.prevails for c in claim.assessment.conflicts)
