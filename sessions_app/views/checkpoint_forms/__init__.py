"""One form for each kind of checkpoint. Each turns what was typed into a `Decision`."""

from django.http import QueryDict

from engine.pipeline import Gate
from sessions_app.models import Checkpoint, Session
from sessions_app.selectors.sessions import waiting_checkpoints
from sessions_app.views.checkpoint_forms.base import CheckpointForm
from sessions_app.views.checkpoint_forms.plan import PlanForm
from sessions_app.views.checkpoint_forms.tasks import CritiqueForm, VerificationForm

__all__ = ["CheckpointForm", "form_for", "waiting_forms"]

_FORMS = {Gate.PLAN: PlanForm, Gate.CRITIQUE: CritiqueForm, Gate.VERIFICATION: VerificationForm}


def form_for(checkpoint: Checkpoint, data: QueryDict | None = None) -> CheckpointForm:
    return _FORMS[Gate(checkpoint.kind)](checkpoint, data)


def waiting_forms(session: Session, refused: CheckpointForm | None) -> list[CheckpointForm]:
    """A refused form comes first, with what was typed into it."""
    waiting = waiting_checkpoints(session)
    if refused is None:
        return list(map(form_for, waiting))
    return [refused, *map(form_for, waiting.exclude(pk=refused.checkpoint.pk))]
