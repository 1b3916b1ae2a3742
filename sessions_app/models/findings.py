"""What a task read, claimed and concluded."""

from django.conf import settings
from django.db import models

from engine import values
from engine.values import Ruling, Stance, Verdict
from sessions_app.models.fields import choices
from sessions_app.models.library import Span
from sessions_app.models.session import Session, Task


class Reading(Span):
    """A passage that was shown to the LLM."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="readings")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.text[:80]


class Claim(models.Model):
    task = models.ForeignKey(Task, models.CASCADE, related_name="claims")
    text = models.TextField()
    drafted_text = models.TextField(blank=True, help_text="As it was before a person edited it.")
    cited = models.ForeignKey(Reading, models.SET_NULL, null=True, blank=True)
    verdict = models.CharField(max_length=20, choices=choices(Verdict))
    confidence = models.FloatField(default=0)
    reason = models.TextField(blank=True)
    ruling = models.CharField(max_length=20, choices=choices(Ruling), blank=True)
    ruled_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.text

    @property
    def value(self) -> values.Claim:
        evidence = tuple(values.Evidence(e.passage, Stance(e.stance)) for e in self.evidence.all())
        return values.Claim(
            text=self.text,
            cited=self.cited.passage if self.cited else None,
            judgement=values.Judgement(
                Verdict(self.verdict), self.confidence, evidence, self.reason
            ),
            id=self.pk,
            ruling=Ruling(self.ruling) if self.ruling else None,
            ruled_by=self.ruled_by.get_username() if self.ruled_by else "",
        )


class Evidence(Span):
    claim = models.ForeignKey(Claim, models.CASCADE, related_name="evidence")
    stance = models.CharField(max_length=20, choices=choices(Stance))

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.text[:80]


class Weakness(models.Model):
    """The critic's objection to a draft or, with `raised_by`, a person's challenge."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="weaknesses")
    text = models.TextField()
    query = models.TextField()
    raised_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.text


class Sentence(models.Model):
    """A sentence of a task's conclusion or, without a task, of the answer."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="sentences")
    task = models.ForeignKey(Task, models.CASCADE, null=True, related_name="sentences")
    text = models.TextField()
    claims = models.ManyToManyField(Claim)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.text


class Citation(models.Model):
    """The quote that a number in the report opens."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="citations")
    number = models.PositiveIntegerField()
    evidence = models.ForeignKey(Evidence, models.CASCADE)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["session", "number"], name="one_per_number")]

    def __str__(self) -> str:
        return f"[{self.number}]"


class Gap(models.Model):
    """Something that could not be done. With a `location`, a file that could not be read."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="gaps")
    task = models.ForeignKey(Task, models.CASCADE, null=True, related_name="gaps")
    location = models.TextField(blank=True)
    text = models.TextField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.location}: {self.text}" if self.location else self.text
