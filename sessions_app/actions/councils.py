"""Convenes a council. A task gets one at most. Call these with the session locked."""

from django.utils.translation import gettext as _

from engine.errors import BadInput
from engine.rules.deliberation import council_trigger
from engine.thinking.values import Trigger
from engine.values import Depth
from sessions_app.actions.events import announce
from sessions_app.models import CouncilDebate, EventKind, Task
from sessions_app.selectors.findings import claims_of

_CAUSES = {
    Trigger.ASKED: "you asked for one",
    Trigger.LOW_CONFIDENCE: "confidence is low",
    Trigger.CONTRADICTION: "authorities contradict each other",
    Trigger.RIVAL_SCHOOLS: "this topic has rival schools",
}


def consider_council(task: Task, confidence: float | None = None) -> None:
    session = task.session
    facts = task.topic, confidence, claims_of(task), Depth(session.depth)
    if trigger := council_trigger(*facts, session.field, session.options):
        convene(task, trigger)


def check_unconvened(task: Task) -> None:
    if CouncilDebate.objects.filter(task=task).exists():
        raise BadInput(_("This task has had its council. Add a challenge, or accept it."))


def convene(task: Task, trigger: Trigger) -> None:
    if CouncilDebate.objects.get_or_create(task=task, defaults={"trigger": trigger})[1]:
        text = f"A council of simulated experts will meet, as {_CAUSES[trigger]}."
        announce(task.session_id, EventKind.NOTICE, text, task.pk)
