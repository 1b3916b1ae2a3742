"""A stored audit, as the engine's values."""

from engine.audit import values
from engine.report.audit import Audit
from sessions_app.models import Reference, Session, Task
from sessions_app.selectors.findings import findings_of


def reference_value(row: Reference) -> values.Reference:
    standing = values.Standing(row.standing)
    return values.Reference(row.label, row.text, row.location, standing, row.cause, row.source_id)


def references_by_claim(task: Task) -> dict[int | None, list[values.Reference]]:
    return {
        claim.pk: list(map(reference_value, claim.references.all()))
        for claim in task.claims.prefetch_related("references")
    }


def audit_of(session: Session) -> Audit:
    return Audit(findings_of(session), tuple(map(reference_value, session.references.all())))
