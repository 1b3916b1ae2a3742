"""Filters that every template has."""

from django import template
from django.utils.formats import localize
from django.utils.timezone import localdate, localtime
from django.utils.translation import gettext as _

from sessions_app.models import Claim
from sessions_app.words import word

register = template.Library()
register.filter(word)


@register.filter
def standing(claim: Claim) -> str:
    """What there is to say beside its verdict."""
    parts = [word(claim.kind), word(claim.level)]
    if not claim.is_doubtful:
        phrase = _("confidence %.2f") if claim.calibrated else _("confidence %.2f (not calibrated)")
        parts.append(phrase % claim.confidence)
    if claim.recalled_id and claim.judged_at:
        parts.append(
            _("verified on %s, in an earlier session") % localize(localdate(claim.judged_at))
        )
    if claim.ruled_at:
        who = {
            "name": claim.ruled_by or _("a former user"),
            "time": localize(localtime(claim.ruled_at)),
        }
        parts.append(
            _("%(ruling)s by %(name)s, %(time)s")
            % (who | {"ruling": word(claim.ruling or "edited")})
        )
    return " · ".join(filter(None, [*parts, claim.reason]))
