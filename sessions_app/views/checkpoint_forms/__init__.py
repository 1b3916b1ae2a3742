"""One form for each kind of checkpoint. Each turns what was typed into a `Decision`."""

from collections import defaultdict

from django.db.models import prefetch_related_objects
from django.http import QueryDict

from engine.pipeline import Gate
from sessions_app.models import Checkpoint, Claim, Session
from sessions_app.selectors.findings import claim_rows
from sessions_app.selectors.sessions import waiting_checkpoints
from sessions_app.selectors.work import doubtful_first
from sessions_app.views.checkpoint_forms.base import CheckpointForm
from sessions_app.views.checkpoint_forms.plan import PlanForm
from sessions_app.views.checkpoint_forms.tasks import CritiqueForm, VerificationForm

__all__ = ["CheckpointForm", "form_for", "waiting_forms"]

_FORMS = {Gate.PLAN: PlanForm, Gate.CRITIQUE: CritiqueForm, Gate.VERIFICATION: VerificationForm}


def form_for(checkpoint: Checkpoint, data: QueryDict) -> CheckpointForm:
    return _forms([checkpoint], data)[0]


def waiting_forms(session: Session, refused: CheckpointForm | None) -> list[CheckpointForm]:
    """A refused form comes first, with what was typed into it. Then the most doubtful."""
    waiting = [
        one for one in waiting_checkpoints(session) if not refused or one != refused.checkpoint
    ]
    forms = sorted(_forms(waiting), key=lambda form: -form.doubts)
    return [refused, *forms] if refused else forms


def _forms(checkpoints: list[Checkpoint], data: QueryDict | None = None) -> list[CheckpointForm]:
    tasks = [one.task for one in checkpoints if one.task]
    prefetch_related_objects(tasks, "weaknesses")
    claims: dict[int | None, list[Claim]] = defaultdict(list)
    for claim in claim_rows().filter(task__in=tasks):
        claims[claim.task_id].append(claim)
    return [
        _FORMS[Gate(one.kind)](one, doubtful_first(claims[one.task_id]), data)
        for one in checkpoints
    ]
