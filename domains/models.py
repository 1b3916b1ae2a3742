"""Fields of research, and the kinds of research that say where each stage looks."""

from typing import Any, ClassVar

from django.core.exceptions import ValidationError
from django.db import models
from pydantic import BaseModel
from pydantic import ValidationError as Invalid

from engine import domain, plans
from engine.rules.planning.stages import is_vague, listed
from engine.values import Stage

_MOST_TYPES = 10


def concrete(source_types: str) -> None:
    names = listed(source_types)
    if not 1 <= len(names) <= _MOST_TYPES:
        raise ValidationError(f"Name 1 to {_MOST_TYPES} source types.")
    if vague := [name for name in names if is_vague(name)]:
        raise ValidationError(f"“{vague[0]}” is not a source type. Name a real one.")


def _source_types() -> "models.CharField[str, str]":
    return models.CharField(
        max_length=300, validators=[concrete], help_text="Source types, with commas between."
    )


class ResearchKind(models.Model):
    name = models.CharField(max_length=50, unique=True)
    cues = models.TextField(blank=True, help_text="Words that mark a question as of this kind.")
    survey = _source_types()
    extract = _source_types()
    diversify = _source_types()
    verify = _source_types()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    @property
    def value(self) -> plans.ResearchKind:
        source_types = {stage: listed(getattr(self, stage)) for stage in Stage}
        return plans.ResearchKind(self.name, listed(self.cues), source_types)


def _lines(help_text: str = "") -> "models.TextField[str, str]":
    return models.TextField(blank=True, help_text=f"{help_text} One to a line.".strip())


class Mirror(models.Model):
    """A row that stands for one of the engine's values, whose rules it is checked by."""

    shape: ClassVar[type[BaseModel]]
    lists: ClassVar[tuple[str, ...]] = ()
    """The columns that hold an item to a line."""

    class Meta:
        abstract = True

    @classmethod
    def columns_of(cls, value: BaseModel) -> dict[str, Any]:
        own = value.model_dump(mode="json", include={field.name for field in cls._meta.fields})
        return own | {name: "\n".join(own[name]) for name in cls.lists}

    @property
    def data(self) -> dict[str, Any]:
        names = self.shape.model_fields.keys() & {field.name for field in self._meta.fields}
        own = {name: getattr(self, name) for name in names}
        return own | {n: [line for line in own[n].splitlines() if line.strip()] for n in self.lists}

    def clean_fields(self, exclude: Any = None) -> None:
        super().clean_fields(exclude)
        try:
            self.shape.model_validate(self.data)
        except Invalid as error:
            problems = {
                str(one["loc"][0]): one["msg"].removeprefix("Value error, ")
                for one in error.errors()
                if one["loc"][0] in self.data.keys() - set(exclude or ())
            }
            if problems:
                raise ValidationError(problems) from error


class Domain(Mirror):
    shape = domain.Domain
    lists = ("keywords", "anti_patterns", "source_types", "rival_topics", "skills")

    name = models.SlugField(unique=True)
    title = models.CharField(max_length=100)
    keywords = _lines("They mark a goal as in this field, in English and Chinese.")
    anchor_template = models.TextField(default=shape.model_fields["anchor_template"].default)
    anchor_template_zh = models.TextField(default=shape.model_fields["anchor_template_zh"].default)
    anti_patterns = _lines("Ways of asking that the planner should avoid.")
    source_types = _lines("Searched in every stage.")
    rival_topics = _lines("A question on one of these convenes a council.")
    skills = _lines("Offered as next steps.")
    options = models.JSONField(default=dict, blank=True, help_text="As in config.json.")
    shipped = models.CharField(
        max_length=64, blank=True, editable=False, help_text="The hash of a built-in as it came."
    )

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        self.options = self.options or {}

    @property
    def data(self) -> dict[str, Any]:
        return super().data | {"options": self.options or {}}

    @property
    def value(self) -> domain.Domain:
        parts = {"authorities": self.anchors, "experts": self.experts, "rules": self.rules}
        inlines = {name: [row.data for row in rows.all()] for name, rows in parts.items()}  # type: ignore[attr-defined]
        return domain.Domain.model_validate(self.data | inlines)


class Anchor(Mirror):
    """An authority of a domain. Its sites are searched first, and count as primary."""

    shape, lists = domain.Authority, ("cues", "hosts")

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="anchors")
    name = models.CharField(max_length=100)
    topic = models.CharField(max_length=100)
    cues = _lines("They mark a question as on its topic. With none, it suits any.")
    hosts = _lines()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name


class Expert(Mirror):
    shape = domain.Expert

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="experts")
    name = models.CharField(max_length=100, help_text="A role, and never a real person.")
    name_zh = models.CharField(max_length=100, blank=True)
    outlook = models.CharField(max_length=300)
    looks_for = models.CharField(max_length=100, help_text="Words for its searches.")
    looks_for_zh = models.CharField(max_length=100, blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name


class Rule(Mirror):
    shape, lists = domain.Rule, ("kinds",)

    domain = models.ForeignKey(Domain, models.CASCADE, related_name="rules")
    text = models.CharField(max_length=300, help_text="The critic is told this.")
    figures_only = models.BooleanField(default=False)
    max_age_days = models.PositiveIntegerField(null=True, blank=True)
    min_sources = models.PositiveSmallIntegerField(default=1)
    kinds = _lines("Of primary, official, scholarly, news and community.")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.text
