"""What a session has been asked, as it was put before the user, and what it has left for later."""

from django.db import models

from engine import plans
from engine.plans import Grade, RiskKind
from sessions_app.models.fields import choices
from sessions_app.models.session import Session


class Brief(models.Model):
    session = models.OneToOneField(Session, models.CASCADE, related_name="brief")
    question = models.TextField()
    authority = models.TextField(blank=True)
    in_scope = models.JSONField()
    out_of_scope = models.JSONField()
    givens = models.JSONField()
    criteria = models.JSONField()
    deliverable = models.CharField(max_length=40)
    reader = models.TextField()
    words = models.PositiveIntegerField()
    outline = models.JSONField(blank=True)
    repairs = models.JSONField(help_text="What code changed in the proposed plan.")
    equipment = models.JSONField(help_text="The set-up that the estimate is for.")
    is_edited = models.BooleanField(default=False, help_text="By a person.")
    revision = models.PositiveIntegerField(default=0, help_text="Rises with each saved edit.")
    approved_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.question[:80]

    @property
    def value(self) -> plans.Brief:
        return plans.Brief(
            question=self.question,
            subjects=tuple(subject.value for subject in self.subjects.all()),
            in_scope=self.in_scope,
            out_of_scope=self.out_of_scope,
            givens=self.givens,
            criteria=self.criteria,
            clarifications=tuple(one.value for one in self.clarifications.all()),
            authority=self.authority,
            deliverable=self.deliverable,
            reader=self.reader,
            words=self.words,
            outline=self.outline,
        )


class Subject(models.Model):
    brief = models.ForeignKey(Brief, models.CASCADE, related_name="subjects")
    name = models.TextField()
    distinction = models.TextField()
    namesakes = models.JSONField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    @property
    def value(self) -> plans.Subject:
        return plans.Subject.model_validate(self, from_attributes=True)


class Clarification(models.Model):
    brief = models.ForeignKey(Brief, models.CASCADE, related_name="clarifications")
    question = models.TextField()
    assumption = models.TextField()
    answer = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.question

    @property
    def value(self) -> plans.Clarification:
        return plans.Clarification.model_validate(self, from_attributes=True)


class Risk(models.Model):
    brief = models.ForeignKey(Brief, models.CASCADE, related_name="risks")
    kind = models.CharField(max_length=30, choices=choices(RiskKind))
    likelihood = models.CharField(max_length=10, choices=choices(Grade))
    impact = models.CharField(max_length=10, choices=choices(Grade))
    mitigation = models.TextField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.kind

    @property
    def value(self) -> plans.Risk:
        return plans.Risk.model_validate(self, from_attributes=True)


class ParkedQuestion(models.Model):
    session = models.ForeignKey(Session, models.CASCADE, related_name="parked")
    text = models.TextField()
    reason = models.TextField(blank=True, help_text="Why it could not join the plan.")
    follow_up = models.OneToOneField(Session, models.SET_NULL, null=True, blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.text
