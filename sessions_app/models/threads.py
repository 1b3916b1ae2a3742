"""A plan's threads and tasks, and the rounds that they spend."""

from typing import Any

from django.conf import settings
from django.db import models

from engine import plans, values
from engine.errors import BadInput
from engine.plans import Complexity, Need
from engine.rules.levels import Standing
from engine.values import Level, Phase, Stage, Stop, Strategy
from sessions_app.models.brief import Subject
from sessions_app.models.fields import choices
from sessions_app.models.library import Source
from sessions_app.models.session import Session

_DEFINITION = ("thread_id", "topic", "need", "target")
_FROZEN = (
    "The plan has been approved, so its tasks stay as they are. Skip this one, or add another."
)


class Thread(models.Model):
    """An audit's one thread has no plan, and leaves those columns empty."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="threads")
    subjects = models.ManyToManyField(Subject, blank=True)
    aspect = models.TextField(blank=True)
    kind = models.CharField(max_length=50, blank=True)
    priority = models.PositiveSmallIntegerField(default=1)
    complexity = models.CharField(max_length=10, choices=choices(Complexity), blank=True)
    rationale = models.TextField(blank=True)
    round_budget = models.PositiveSmallIntegerField(default=0)
    rounds_used = models.PositiveSmallIntegerField(default=0)
    stop_reason = models.CharField(max_length=30, choices=choices(Stop), blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.aspect or f"thread {self.pk}"

    @property
    def value(self) -> plans.ThreadPlan:
        return plans.ThreadPlan(
            tasks=tuple(task.definition for task in self.tasks.all()),
            subjects=tuple(subject.name for subject in self.subjects.all()),
            aspect=self.aspect,
            kind=self.kind,
            priority=self.priority,
            complexity=Complexity(self.complexity),
            rationale=self.rationale,
            stages=tuple(stage.value for stage in self.stages.all()),
        )

    @property
    def has_failure(self) -> bool:
        return any(task.error and not task.skipped for task in self.tasks.all())


class ThreadStage(models.Model):
    thread = models.ForeignKey(Thread, models.CASCADE, related_name="stages")
    stage = models.CharField(max_length=20, choices=choices(Stage))
    source_types = models.JSONField()
    skipped_because = models.TextField(blank=True)
    rounds = models.PositiveSmallIntegerField()
    cut = models.PositiveSmallIntegerField(help_text="Rounds lost to the session's cap.")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.stage

    @property
    def value(self) -> plans.StagePlan:
        return plans.StagePlan.model_validate(self, from_attributes=True)


class Tasks(models.QuerySet["Task"]):
    def alive(self) -> "Tasks":
        return self.filter(error="", skipped=False)

    def delete(self) -> tuple[int, dict[str, int]]:
        self.refuse_if_frozen()
        return super().delete()

    def update(self, **changes: Any) -> int:
        if changes.keys() & {"thread", *_DEFINITION}:
            self.refuse_if_frozen()
        return super().update(**changes)

    def refuse_if_frozen(self) -> None:
        if self.filter(session__brief__approved_at__isnull=False).exists():
            raise BadInput(_FROZEN)


class Task(models.Model):
    """Once its plan is approved, it is never redefined, and goes only with its whole session."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="tasks")
    thread = models.ForeignKey(Thread, models.RESTRICT, related_name="tasks")
    topic = models.TextField()
    need = models.CharField(max_length=10, choices=choices(Need), default=Need.FACTS.value)
    target = models.CharField(max_length=20, choices=choices(Level), default=Level.SUPPORTED.value)
    anchors = models.JSONField(default=list)
    anchored_question = models.TextField(blank=True)
    queries = models.JSONField(default=list)
    languages = models.JSONField(default=list, help_text="To search the web in.")
    phase = models.CharField(max_length=20, choices=choices(Phase), default=Phase.PENDING.value)
    level = models.CharField(max_length=20, choices=choices(Level), default=Level.SPECULATIVE.value)
    open_gaps = models.JSONField(default=list, help_text="Questions that its claims leave open.")
    confidence = models.FloatField(default=0)
    branches_out = models.BooleanField(default=False, help_text="It explores a design or a choice.")
    stop_reason = models.CharField(max_length=30, blank=True)
    error = models.TextField(blank=True)
    skipped = models.BooleanField(default=False)
    skipped_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True)
    completed_at = models.DateTimeField(null=True, blank=True)

    objects = Tasks.as_manager()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.topic

    def save(self, **options: Any) -> None:
        if self.pk:
            defined = {name: getattr(self, name) for name in _DEFINITION}
            Task.objects.filter(pk=self.pk).exclude(**defined).refuse_if_frozen()
        super().save(**options)

    def delete(self, *args: Any, **options: Any) -> tuple[int, dict[str, int]]:
        return Task.objects.filter(pk=self.pk).delete()

    @property
    def phases_done(self) -> int:
        return list(Phase).index(Phase(self.phase))

    @property
    def definition(self) -> plans.SubQuestion:
        return plans.SubQuestion.model_validate(self, from_attributes=True)

    @property
    def standing(self) -> Standing:
        return Standing(Level(self.target), Level(self.level), tuple(self.open_gaps))


class Round(models.Model):
    """Of a thread's searching or, with a `task`, that task's share of a verify round."""

    thread = models.ForeignKey(Thread, models.CASCADE, related_name="rounds")
    task = models.ForeignKey(Task, models.CASCADE, null=True, blank=True, related_name="rounds")
    turn = models.PositiveSmallIntegerField(help_text="That of its job.")
    stage = models.CharField(max_length=20, choices=choices(Stage))
    strategy = models.CharField(max_length=20, choices=choices(Strategy))
    found = models.PositiveIntegerField(null=True, blank=True, help_text="Empty until it has run.")

    class Meta:
        ordering = ["turn"]

    def __str__(self) -> str:
        return f"{self.stage} round {self.pk}"

    @property
    def value(self) -> values.Round:
        earlier = self.thread.rounds.filter(task=self.task_id, stage=self.stage, turn__lt=self.turn)
        source_types = tuple(self.thread.stages.get(stage=self.stage).source_types)
        return values.Round(
            Stage(self.stage), source_types, Strategy(self.strategy), not earlier.exists()
        )


class Namesake(models.Model):
    """A source that a thread has set aside, as being about something else of its subject's name."""

    thread = models.ForeignKey(Thread, models.CASCADE, related_name="namesakes")
    source = models.ForeignKey(Source, models.RESTRICT)
    subject = models.TextField()
    sign = models.TextField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.sign

    @property
    def value(self) -> values.Namesake:
        return values.Namesake(self.source_id, self.subject, self.sign)
