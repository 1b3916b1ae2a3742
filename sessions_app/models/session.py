"""A session, its plan, and the decisions that people make about it."""

from django.conf import settings
from django.db import models
from django.urls import reverse

from engine.pipeline import Gate
from engine.values import Anchor, Depth, Phase, Question
from sessions_app.models.fields import choices
from sessions_app.models.library import Collection


class Status(models.TextChoices):
    RUNNING = "running"
    WAITING = "waiting"
    PAUSED = "paused"
    COMPLETED = "completed"
    FAILED = "failed"


ACTIVE = (Status.RUNNING, Status.WAITING)
UNFINISHED = (*ACTIVE, Status.PAUSED, Status.FAILED)


class Session(models.Model):
    id = models.CharField(primary_key=True, max_length=80)
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE)
    goal = models.TextField()
    domain = models.CharField(max_length=50)
    depth = models.CharField(max_length=20, choices=choices(Depth))
    language = models.CharField(max_length=20, blank=True, help_text="Empty follows the goal.")
    auto = models.BooleanField(default=False)
    collections = models.ManyToManyField(Collection, related_name="sessions")
    status = models.CharField(max_length=20, choices=Status, default=Status.RUNNING)
    error = models.TextField(blank=True)
    queue = models.CharField(max_length=50, help_text="Whose workers may run it.")
    subject = models.TextField(blank=True, help_text="As the brief names it.")
    is_audit = models.BooleanField(default=False, help_text="It checks a report from elsewhere.")
    absent_words = models.JSONField(default=list, help_text="Of the goal, in no document.")
    answer_by_task = models.BooleanField(default=False)
    report = models.TextField(blank=True)
    last_event = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)
    completed_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-created_at"]
        indexes = [models.Index(fields=["status"]), models.Index(fields=["owner", "-created_at"])]

    def __str__(self) -> str:
        return self.id

    def get_absolute_url(self) -> str:
        return reverse("session", args=[self.id])

    @property
    def is_stopped(self) -> bool:
        """Unfinished, and going nowhere until someone resumes it."""
        return self.status in (Status.PAUSED, Status.FAILED)


class Thread(models.Model):
    session = models.ForeignKey(Session, models.CASCADE, related_name="threads")
    round_budget = models.PositiveSmallIntegerField()
    rounds_used = models.PositiveSmallIntegerField(default=0)
    stop_reason = models.CharField(max_length=30, blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"thread {self.pk}"


class Task(models.Model):
    session = models.ForeignKey(Session, models.CASCADE, related_name="tasks")
    thread = models.ForeignKey(Thread, models.CASCADE, related_name="tasks")
    topic = models.TextField()
    anchors = models.JSONField(default=list)
    anchored_question = models.TextField(blank=True)
    queries = models.JSONField(default=list)
    phase = models.CharField(max_length=20, choices=choices(Phase), default=Phase.PENDING.value)
    confidence = models.FloatField(default=0)
    stop_reason = models.CharField(max_length=30, blank=True)
    error = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.topic

    @property
    def phases_done(self) -> int:
        return list(Phase).index(Phase(self.phase))

    @property
    def question(self) -> Question:
        anchor = Anchor(tuple(self.anchors), self.anchored_question, tuple(self.queries))
        thread = tuple(self.thread.tasks.values_list("topic", flat=True))
        return Question(self.session.goal, self.topic, anchor, thread)


class Checkpoint(models.Model):
    session = models.ForeignKey(Session, models.CASCADE, related_name="checkpoints")
    task = models.ForeignKey(Task, models.CASCADE, null=True, related_name="checkpoints")
    kind = models.CharField(max_length=20, choices=choices(Gate))
    turn = models.PositiveSmallIntegerField(default=0)
    feedback = models.TextField(blank=True, help_text="Why the plan was sent back.")
    decided_at = models.DateTimeField(null=True, blank=True)
    decided_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True)
    automatic = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.kind} checkpoint {self.pk}"
