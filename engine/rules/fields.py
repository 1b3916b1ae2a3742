"""Which domain a goal belongs to, and what that domain asks of a question and of its claims."""

import re
from collections.abc import Iterable, Sequence
from datetime import date

from engine.domain import GENERAL, Authority, Domain, Rule
from engine.evidence.claims import kind_of
from engine.rules.verdicts import Provenances
from engine.values import Assessment, Claim, ClaimKind, Verdict

_MOST_AUTHORITIES = 2
_NAMES_ITS_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")


def detect(goal: str, domains: Sequence[Domain]) -> str:
    """The one with most keywords in the goal. The first to occur counts twice: it gives the aim,
    as in "Learn quantitative trading"."""
    owners = {keyword.casefold(): domain.name for domain in domains for keyword in domain.keywords}
    found = [owners[keyword] for keyword in _occurring(owners, goal)]
    return max(found, key=[*found[:1], *found].count, default=GENERAL)


def authorities_for(domain: Domain, question: str) -> list[Authority]:
    """Those whose topic it is on or, failing any, those that suit every question."""
    cued = [authority for authority in domain.authorities if _occurring(authority.cues, question)]
    return (cued or [one for one in domain.authorities if not one.cues])[:_MOST_AUTHORITIES]


def rival_topic(domain: Domain, question: str) -> str:
    return next(iter(_occurring(domain.rival_topics, question)), "")


def under_rules(
    claim: Claim, rules: Sequence[Rule], provenance: Provenances, today: date
) -> Assessment:
    """The user's own documents are beyond the rules, which are about whom to trust on the web."""
    if not claim.confirmed or any(not provenance(q.source).is_page for q in claim.support):
        return claim.assessment
    for rule in rules:
        applies = not rule.figures_only or kind_of(claim.text) is ClaimKind.FIGURE
        if applies and (breach := _breach(claim, rule, provenance, today)):
            reason = f"{breach}, against this field's rule: {rule.text.rstrip('.')}"
            return Assessment(Verdict.UNVERIFIED, reason=reason, cross_checked=True)
    return claim.assessment


def _breach(claim: Claim, rule: Rule, provenance: Provenances, today: date) -> str:
    sources = [provenance(source) for source in {quote.source for quote in claim.support}]
    is_primary = any(evidence.primary for evidence in claim.assessment.evidence)
    dates = [source.published or today for source in sources]
    # A claim that says when it held does not go stale.
    can_age = rule.max_age_days and not _NAMES_ITS_YEAR.search(claim.text)
    if can_age and (today - max(dates)).days > (rule.max_age_days or 0):
        return f"its newest source is from {max(dates)}"
    if len(sources) < rule.min_sources and not is_primary:
        return f"only {len(sources)} of {rule.min_sources} independent sources back it"
    if rule.kinds and not is_primary and not any(source.kind in rule.kinds for source in sources):
        return f"none of its sources is {' or '.join(rule.kinds)}"
    return ""


def _occurring(keywords: Iterable[str], text: str) -> list[str]:
    """In the text's order. The longest wins, so that 机器学习 is not taken for 学习."""
    longest_first = sorted((keyword.casefold() for keyword in keywords), key=len, reverse=True)
    if not longest_first:
        return []
    pattern = rf"(?<![a-z])({'|'.join(map(re.escape, longest_first))})(?:s|es)?(?![a-z])"
    # Only a Latin keyword needs a word's edge: Chinese may follow "SQL" with no space.
    spaced = re.sub(r"(?<=[a-z])(?=[^\x00-\x7f])|(?<=[^\x00-\x7f])(?=[a-z])", " ", text.casefold())
    return re.findall(pattern, spaced)
