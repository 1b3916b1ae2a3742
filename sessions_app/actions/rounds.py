"""Asks the rules after each round whether there is another. Call these with the session locked."""

from engine.rules import convergence
from engine.rules.convergence import Progress
from engine.values import Phase, Stage, Stop, Strategy
from sessions_app.actions.events import announce
from sessions_app.models import EventKind, Round, Task, Thread
from sessions_app.selectors.plans import progress_of

_PLATEAU = {
    convergence.CHANGE_AFTER: "Two rounds have found nothing new, so the next tries other words.",
    convergence.ADVISE_AFTER: "Three rounds have found nothing new. Stopping it is recommended.",
}
_STOPPED = {
    Stop.TARGETS_MET: "its tasks meet their targets",
    Stop.SUBJECTS_ANSWERED: "each of its subjects has a corroborated answer",
    Stop.BUDGET: "its rounds have run out",
    Stop.PLATEAU: "four rounds have found nothing new",
    Stop.SKIPPED: "its tasks were skipped",
    Stop.FAILED: "it failed",
}


def call_first_rounds(thread: Thread) -> None:
    """For a thread that starts, or a task that joins one."""
    progress = progress_of(thread)
    if not thread.rounds.exists() and (stage := convergence.next_search(progress)):
        _call(thread, None, stage, progress)
    if Stage.VERIFY in progress.budget:
        for task in thread.tasks.filter(rounds=None):
            task.rounds.create(
                thread=thread, turn=0, stage=Stage.VERIFY, strategy=Strategy.FOLLOW_GAPS
            )


def end_round(ended: Round, found: int) -> None:
    ended.found = found
    ended.save(update_fields=["found"])
    thread, task = Thread.objects.get(pk=ended.thread_id), ended.task
    progress = progress_of(thread, task)
    if thread.stop_reason == Stop.BY_PERSON:
        return
    if task and convergence.verifies_again(progress):
        _call(thread, task, Stage.VERIFY, progress)
    elif not task and (stage := convergence.next_search(progress)):
        _call(thread, None, stage, progress)


def take_stock(thread_id: int) -> None:
    """After anything that changes one of its tasks."""
    thread = Thread.objects.get(pk=thread_id)
    progress = progress_of(thread)
    reason = _stop_reason(thread, progress) or ""
    if reason in _STOPPED and not thread.stop_reason and progress.budget:
        _tell(thread, None, f"It has stopped: {_STOPPED[Stop(reason)]}.")
    thread.rounds_used, thread.stop_reason = len(progress.rounds), reason
    thread.save(update_fields=["rounds_used", "stop_reason"])


def _stop_reason(thread: Thread, progress: Progress) -> Stop | None:
    alive = thread.tasks.alive()
    if not alive:
        return Stop.FAILED if thread.has_failure else Stop.SKIPPED
    if thread.stop_reason == Stop.BY_PERSON:
        return Stop.BY_PERSON
    unverified = alive.exclude(phase__in=(Phase.VERIFIED, Phase.SYNTHESIZED))
    if unverified.exists() or thread.rounds.filter(task__in=alive, found=None).exists():
        return None
    return convergence.stop_reason(progress)


def _call(thread: Thread, task: Task | None, stage: Stage, progress: Progress) -> None:
    turn = thread.rounds.filter(task=task).count()
    thread.rounds.create(task=task, turn=turn, stage=stage, strategy=progress.strategy)
    if advice := _PLATEAU.get(progress.barren):
        _tell(thread, task, advice)
    source_types = ", ".join(thread.stages.get(stage=stage).source_types)
    number = len(progress.rounds) + 1
    _tell(thread, task, f"Round {number} of {thread.round_budget}: {stage}, in {source_types}.")


def _tell(thread: Thread, task: Task | None, text: str) -> None:
    announce(
        thread.session_id, EventKind.NOTICE, f"Thread “{thread}”. {text}", task.pk if task else None
    )
