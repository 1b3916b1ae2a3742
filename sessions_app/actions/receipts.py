"""Makes a thing once, however often the request for it is sent."""

from collections.abc import Callable
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from engine.errors import BadInput
from sessions_app.errors import Stale
from sessions_app.models import Receipt

_KEPT_FOR = timedelta(days=1)
_MAX_KEY_CHARACTERS = 255


@transaction.atomic
def once(user: User, key: str, digest: str, make: Callable[[], object]) -> str:
    """`make` returns the id of what it made. A request that was refused leaves its key unused."""
    if len(key) > _MAX_KEY_CHARACTERS:
        raise BadInput(
            f"The idempotency key is over the limit of {_MAX_KEY_CHARACTERS} characters."
        )
    Receipt.objects.filter(created_at__lt=timezone.now() - _KEPT_FOR).delete()
    receipt, is_new = Receipt.objects.get_or_create(user=user, key=key, defaults={"digest": digest})
    if receipt.digest != digest:
        raise Stale("This idempotency key was used for another request. Send a new one.")
    if is_new:
        receipt.made = str(make())
        receipt.save()
    return receipt.made
