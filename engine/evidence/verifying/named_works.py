"""Looks up the works that claims name. A page can cite a paper that was never written, too."""

from collections.abc import Sequence
from dataclasses import replace

from engine.desk import Desk
from engine.overlap import SEARCHES_AT_ONCE, overlap
from engine.values import Claim
from engine.works.mentions import mentions_in
from engine.works.verdicts import with_lookups


def check_named_works(desk: Desk, claims: Sequence[Claim]) -> list[Claim]:
    named = {claim: [] if claim.rejected else mentions_in(claim.text) for claim in claims}
    mentions = list(dict.fromkeys(mention for own in named.values() for mention in own))
    results = overlap(lambda _, one: desk.catalogue.look_up(one), mentions, SEARCHES_AT_ONCE)
    lookups = dict(zip(mentions, results, strict=True))
    return [
        replace(claim, assessment=with_lookups(claim, {m: lookups[m] for m in named[claim]}))
        for claim in claims
    ]
