"""Who besides its owner may see a session."""

from django.conf import settings
from django.contrib.auth.models import Group
from django.db import models
from django.urls import reverse

from sessions_app.models.session import Session


class Role(models.TextChoices):
    VIEWER = "viewer"
    REVIEWER = "reviewer"
    OWNER = "owner"

    def covers(self, other: "Role") -> bool:
        return list(Role).index(self) >= list(Role).index(other)


SHARED_ROLES = (Role.VIEWER, Role.REVIEWER)


class Share(models.Model):
    session = models.ForeignKey(Session, models.CASCADE, related_name="shares")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, blank=True)
    group = models.ForeignKey(Group, models.CASCADE, null=True, blank=True)
    role = models.CharField(max_length=20, choices=[(r.value, r.label) for r in SHARED_ROLES])

    class Meta:
        ordering = ["id"]
        constraints = [
            models.CheckConstraint(
                condition=models.Q(user=None) ^ models.Q(group=None), name="user_or_group"
            ),
            models.UniqueConstraint(fields=["session", "user"], name="one_per_user"),
            models.UniqueConstraint(fields=["session", "group"], name="one_per_group"),
        ]

    def __str__(self) -> str:
        return str(self.user or self.group)


class PublicLink(models.Model):
    """Whoever has it may read the report and its quotes."""

    session = models.OneToOneField(Session, models.CASCADE, related_name="link")
    secret = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"link to {self.session_id}"

    @property
    def url(self) -> str:
        """Not `get_absolute_url`, to which the admin would lead any of the staff."""
        return settings.SITE_URL + reverse("public", args=[self.secret])
