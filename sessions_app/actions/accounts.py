"""Accounts and their API tokens, the terminal's own, and the link that makes it the first admin."""

import hashlib
import secrets

from django.contrib.auth.models import User
from django.core import signing
from django.core.exceptions import ValidationError
from django.db import transaction

from engine.errors import BadInput
from sessions_app.models import LocalAccount, Token

_SALT = "first-admin"
_LINK_SECONDS = 24 * 3600


def local_user() -> User:
    """The account that the terminal acts as. It stays so when it is renamed."""
    if account := LocalAccount.objects.select_related("user").first():
        return account.user
    with transaction.atomic():
        user = User.objects.filter(username="local").first() or User.objects.create_user("local")
        LocalAccount.objects.get_or_create(user=user)
    return user


def terminal_user(name: str | None) -> User:
    if name and (user := User.objects.filter(username=name, is_active=True).first()):
        return user
    if name not in (None, "local"):
        raise BadInput(f"There is no user '{name}'. Leave out --user, or add them in the admin.")
    return local_user()


@transaction.atomic
def add_user(name: str, *, admin: bool, may_exist: bool) -> User:
    user = User.objects.filter(username=name).first()
    if user and not may_exist:
        raise BadInput(f"There is already a user '{name}'. Add --token to give them a new token.")
    if user is None:
        user = User(username=name)
        user.set_unusable_password()
    if admin:
        user.is_staff = user.is_superuser = True
    try:
        user.full_clean()
    except ValidationError as error:
        raise BadInput(f"'{name}' cannot be a user's name. {error.messages[0]}") from error
    user.save()
    return user


def issue_token(user: User) -> str:
    token = f"dt_{secrets.token_urlsafe(32)}"
    Token.objects.create(user=user, digest=_digest(token))
    return token


def token_holder(token: str) -> User | None:
    return User.objects.filter(tokens__digest=_digest(token), is_active=True).first()


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def first_admin_token() -> str | None:
    """None once there is an admin, which is also what ends every link given out before."""
    return None if _has_admin() else signing.dumps("first-admin", salt=_SALT)


def is_first_admin_token(token: str) -> bool:
    try:
        signing.loads(token, salt=_SALT, max_age=_LINK_SECONDS)
    except signing.BadSignature:
        return False
    return not _has_admin()


@transaction.atomic
def make_first_admin(username: str, password: str) -> User:
    """Promotes the terminal's account, so that its sessions are there in the browser."""
    if _has_admin():
        raise BadInput("This link has been used. Log in instead.")
    user = local_user()
    user.username, user.is_staff, user.is_superuser = username, True, True
    user.set_password(password)
    user.save()
    return user


def _has_admin() -> bool:
    """One who can log in: `deepthink user add --admin` sets no password."""
    return any(admin.has_usable_password() for admin in User.objects.filter(is_superuser=True))
