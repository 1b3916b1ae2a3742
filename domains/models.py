"""The table of research kinds, which says what types of source each stage looks in."""

from django.core.exceptions import ValidationError
from django.db import models

from engine import plans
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
