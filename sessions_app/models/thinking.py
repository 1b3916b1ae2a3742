"""A task's cycles, branches and council, and what a user's sessions leave to later ones."""

from collections.abc import Mapping
from dataclasses import fields

from django.conf import settings
from django.db import models
from django.utils import timezone

from engine import values
from engine.plans import Grade
from engine.rules import stopping
from engine.thinking import values as thinking
from engine.thinking.values import Remembered, Trigger
from engine.values import Verdict
from sessions_app.models.fields import choices
from sessions_app.models.findings import Claim
from sessions_app.models.session import Session
from sessions_app.models.threads import Task

Claims = Mapping[int, values.Claim]


def _among(claims: Claims, rows: "models.Manager[Claim]") -> tuple[values.Claim, ...]:
    return tuple(claims[row.pk] for row in rows.all())


class Cycle(models.Model):
    task = models.ForeignKey(Task, models.CASCADE, related_name="cycles")
    number = models.PositiveSmallIntegerField()
    before = models.FloatField(help_text="The task's confidence.")
    after = models.FloatField()
    quality = models.FloatField()
    scores = models.JSONField()
    wants = models.JSONField()
    searches = models.JSONField(help_text="The queries that it spent the allowance on.")
    retrievals = models.PositiveSmallIntegerField(help_text="Of code context and memories.")
    claims = models.ManyToManyField(Claim, related_name="+", help_text="Those that it drafted.")
    added = models.PositiveSmallIntegerField(help_text="Supported claims.")
    closed = models.PositiveSmallIntegerField(help_text="Issues.")
    tokens = models.PositiveIntegerField()
    reasoning_tokens = models.PositiveIntegerField()
    seconds = models.FloatField()

    class Meta:
        ordering = ["number"]

    def __str__(self) -> str:
        return f"cycle {self.number}"

    @property
    def value(self) -> stopping.Cycle:
        return stopping.Cycle(**{f.name: getattr(self, f.name) for f in fields(stopping.Cycle)})


class Branch(models.Model):
    task = models.ForeignKey(Task, models.CASCADE, related_name="branches")
    approach = models.TextField()
    pros = models.ManyToManyField(Claim, related_name="+")
    cons = models.ManyToManyField(Claim, related_name="+")
    figures = models.ManyToManyField(Claim, related_name="+")
    complexity = models.CharField(max_length=10, choices=choices(Grade), blank=True)
    performance = models.CharField(max_length=10, choices=choices(Grade), blank=True)
    refined = models.BooleanField(default=False)
    is_hybrid = models.BooleanField(default=False, help_text="Then its pros are what it rests on.")
    error = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]
        verbose_name_plural = "branches"

    def __str__(self) -> str:
        return self.approach

    def value(self, claims: Claims) -> thinking.Branch:
        return thinking.Branch(
            approach=self.approach,
            pros=_among(claims, self.pros),
            cons=_among(claims, self.cons),
            figures=_among(claims, self.figures),
            complexity=Grade(self.complexity) if self.complexity else None,
            performance=Grade(self.performance) if self.performance else None,
            refined=self.refined,
            error=self.error,
        )


class CouncilDebate(models.Model):
    task = models.OneToOneField(Task, models.CASCADE, related_name="debate")
    trigger = models.CharField(max_length=20, choices=choices(Trigger))
    agreements = models.JSONField(default=list)
    disagreements = models.JSONField(default=list, help_text="Each with what would settle it.")
    held_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"council on task {self.task_id}"

    def value(self, claims: Claims) -> thinking.Debate:
        positions = (
            thinking.Position(
                row.expert,
                row.opening,
                _among(claims, row.claims),
                row.rebuttal,
                Verdict(row.verdict),
            )
            for row in self.positions.all()
        )
        disputes = (thinking.Disagreement(**one) for one in self.disagreements)
        return thinking.Debate(tuple(positions), tuple(self.agreements), tuple(disputes))


class Position(models.Model):
    """A simulated expert's."""

    debate = models.ForeignKey(CouncilDebate, models.CASCADE, related_name="positions")
    expert = models.CharField(max_length=100)
    opening = models.TextField()
    rebuttal = models.TextField(blank=True)
    verdict = models.CharField(max_length=20, choices=choices(Verdict))
    claims = models.ManyToManyField(Claim, related_name="+")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.expert


class Memory(models.Model):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memories")
    session = models.ForeignKey(Session, models.CASCADE, related_name="memories")
    kind = models.CharField(max_length=20, choices=choices(Remembered))
    text = models.TextField()
    source = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-id"]
        verbose_name_plural = "memories"

    def __str__(self) -> str:
        return self.text[:80]

    @property
    def value(self) -> thinking.Memory:
        day = timezone.localdate(self.created_at)
        return thinking.Memory(Remembered(self.kind), self.text, day, self.source)
