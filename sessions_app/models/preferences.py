"""The layers of settings that are kept in the database."""

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models

from engine.errors import BadInput
from engine.options import Options, checked


class Preferences(models.Model):
    """A user's or, without one, the whole site's."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True)
    options = models.JSONField(default=dict, help_text="As in config.json.")

    class Meta:
        verbose_name_plural = "preferences"

    def __str__(self) -> str:
        return str(self.user or "the site")

    def clean(self) -> None:
        if not self.user and Preferences.objects.filter(user=None).exclude(pk=self.pk).exists():
            raise ValidationError("The site has its preferences already. Edit those.")
        try:
            checked(Options, self.options, "The options")
        except BadInput as problem:
            raise ValidationError({"options": str(problem)}) from problem


class SavedVariable(models.Model):
    """What an admin has set up, under the name of the environment variable that overrides it."""

    name = models.CharField(max_length=50, unique=True)
    value = models.TextField()

    def __str__(self) -> str:
        return self.name
