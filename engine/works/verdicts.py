"""What the registries' answers make of a claim that its source supports."""

import re
from collections.abc import Mapping

from engine.values import Assessment, Claim, Verdict
from engine.works.values import Finding, Lookup, Mention

_ABOUT_RETRACTION = re.compile(r"retract|withdr[ae]w|撤[稿回]", re.IGNORECASE)


def with_lookups(claim: Claim, lookups: Mapping[Mention, Lookup]) -> Assessment:
    """A registry that could not be asked changes nothing: a failure is not a finding."""
    if not claim.confirmed:
        return claim.assessment
    for mention, lookup in lookups.items():
        says_so = lookup.finding is Finding.FOUND and _ABOUT_RETRACTION.search(claim.text)
        if lookup.undermines and not says_so:
            verdict = Verdict.DISPUTED if lookup.finding is Finding.DIFFERS else Verdict.UNVERIFIED
            return Assessment(
                verdict, reason=f"{mention.name}: {lookup.detail}", cross_checked=True
            )
    return claim.assessment
