"""What is kept of one version of a file, besides its text."""

from django.db import models

from sessions_app.models.library import Source
from sessions_app.models.session import Session


class Original(models.Model):
    """The file that a source was read from."""

    source = models.OneToOneField(Source, models.CASCADE, related_name="original")
    name = models.TextField(help_text="To save it under. Its ending says what it is.")
    digest = models.CharField(max_length=64)
    content = models.BinaryField(
        null=True, help_text="Compressed. Only of a web page or of an upload that was replaced."
    )

    def __str__(self) -> str:
        return self.name


class KeptVersion(models.Model):
    """A version of a file that a session goes on using, though its collection no longer has it."""

    session = models.ForeignKey(Session, models.CASCADE, related_name="kept_versions")
    source = models.ForeignKey(Source, models.CASCADE, related_name="kept")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["session", "source"], name="kept_once")]

    def __str__(self) -> str:
        return f"source {self.source_id} in {self.session_id}"
