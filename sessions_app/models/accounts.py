"""What is kept about people, beside Django's own accounts."""

from django.conf import settings
from django.db import models


class LocalAccount(models.Model):
    """Marks the user whom the terminal acts as."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE)

    def __str__(self) -> str:
        return str(self.user)


class Account(models.Model):
    """A user without one has the defaults. An empty limit is none."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="account")
    max_running = models.PositiveIntegerField(null=True, blank=True, help_text="Or waiting.")
    monthly_tokens = models.PositiveBigIntegerField(null=True, blank=True)
    notify = models.BooleanField(default=True, help_text="By email.")

    def __str__(self) -> str:
        return str(self.user)


class LooseTokens(models.Model):
    """Spent on a check, or in a session that is deleted. They still count towards the month."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    tokens = models.PositiveBigIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name_plural = "loose tokens"

    def __str__(self) -> str:
        return f"{self.tokens} tokens"


class Token(models.Model):
    """A key to the API. Only its hash is kept."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    used_on = models.DateField(null=True, blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name


class Invitation(models.Model):
    """A link that makes one account. Only its hash is kept."""

    digest = models.CharField(max_length=64, unique=True)
    email = models.EmailField(blank=True)
    invited_by = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    expires_at = models.DateTimeField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.email or f"invitation {self.pk}"


class Attempt(models.Model):
    """A recent login that failed, or a request for a reset or an account."""

    name = models.CharField(max_length=254)
    address = models.CharField(max_length=50)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.name} from {self.address}"


class Receipt(models.Model):
    """What a request with an idempotency key has made."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    key = models.CharField(max_length=255)
    digest = models.CharField(max_length=64, help_text="Of the request.")
    made = models.CharField(max_length=80, help_text="Its id.")
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "key"], name="one_per_key")]

    def __str__(self) -> str:
        return self.key
