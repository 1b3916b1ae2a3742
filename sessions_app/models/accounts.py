from django.conf import settings
from django.db import models


class LocalAccount(models.Model):
    """Marks the user whom the terminal acts as."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE)

    def __str__(self) -> str:
        return str(self.user)
