"""Whether a checkpoint has anything that is worth a person's time."""

from engine.pipeline import Gate, Wait
from sessions_app.models import Session
from sessions_app.selectors.findings import claims_of


def in_doubt(session: Session, wait: Wait) -> bool:
    if wait.task is None:
        return wait.turn > 0 or bool(session.brief.value.assumptions)
    task = session.tasks.get(pk=wait.task)
    if wait.gate is Gate.CRITIQUE:
        return task.confidence < session.options.council_confidence_threshold
    return any(not claim.confirmed and not claim.rejected for claim in claims_of(task))
