"""A user's own account and tokens, and what staff do for others."""

from datetime import date, datetime

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema

from sessions_app.actions import accounts, tokens
from sessions_app.actions.mail import send_invitation
from sessions_app.api.common import (
    IDEMPOTENCY_KEY,
    Json,
    Strict,
    paged,
    secret_once,
    user_of,
)
from sessions_app.models import Invitation, Token
from sessions_app.selectors.access import require_admin, require_staff
from sessions_app.selectors.allowances import people

router = Router()


class Person(Schema):
    id: int
    name: str = Field(alias="username")
    email: str
    is_staff: bool
    is_admin: bool = Field(alias="is_superuser")
    notify: bool = Field(True, alias="account.notify")
    max_running: int | None = Field(None, alias="account.max_running")
    monthly_tokens: int | None = Field(None, alias="account.monthly_tokens")
    tokens_this_month: int = Field(alias="spent")


class Contact(Strict):
    email: str
    notify: bool = True


class Limits(Strict):
    max_running: int | None = None
    monthly_tokens: int | None = None


class NewToken(Strict):
    name: str


class ListedToken(Schema):
    id: int
    name: str
    created_at: datetime
    used_on: date | None


class NewInvitation(Strict):
    email: str = ""


class Invited(Schema):
    id: int
    email: str
    invited_by: str = Field(alias="invited_by.username")
    expires_at: datetime


@router.get("/account", response=Person)
def account(request: HttpRequest) -> User:
    return people().get(pk=user_of(request).pk)


@router.put("/account", response=Person)
def write_account(request: HttpRequest, body: Contact) -> User:
    accounts.set_contact(user_of(request), body.email, body.notify)
    return account(request)


@router.get("/tokens", response=list[ListedToken])
@paged
def list_tokens(request: HttpRequest) -> QuerySet[Token]:
    return user_of(request).tokens.all()


@router.post("/tokens")
def new_token(request: HttpRequest, body: NewToken, key: str = IDEMPOTENCY_KEY) -> Json:
    """The `token` is shown only now."""
    return {
        "token": secret_once(request, key, lambda: tokens.issue_token(user_of(request), body.name))
    }


@router.delete("/tokens/{int:pk}")
def revoke_token(request: HttpRequest, pk: int) -> Json:
    tokens.revoke_token(user_of(request), pk)
    return {}


@router.get("/users", response=list[Person])
@paged
def users(request: HttpRequest, q: str = "") -> QuerySet[User]:
    require_staff(user_of(request))
    return people(q)


@router.put("/users/{int:pk}/limits", response=Person)
def set_limits(request: HttpRequest, pk: int, body: Limits) -> User:
    """A limit that is left out is lifted."""
    require_staff(user_of(request))
    accounts.set_limits(user_of(request), get_object_or_404(User, pk=pk), **body.model_dump())
    return people().get(pk=pk)


@router.post("/users/{int:pk}/reset")
def reset_link(request: HttpRequest, pk: int) -> Json:
    """A link with which they can choose a password. Only for an admin."""
    require_admin(user_of(request))
    return {"url": accounts.reset_link(get_object_or_404(User, pk=pk))}


@router.get("/invitations", response=list[Invited])
@paged
def invitations(request: HttpRequest) -> QuerySet[Invitation]:
    require_staff(user_of(request))
    return tokens.open_invitations()


@router.post("/invitations")
def invite(request: HttpRequest, body: NewInvitation, key: str = IDEMPOTENCY_KEY) -> Json:
    link = secret_once(request, key, lambda: tokens.invite(user_of(request), body.email))
    return {"url": link, "mailed": send_invitation(user_of(request), body.email.strip(), link)}


@router.delete("/invitations/{int:pk}")
def withdraw(request: HttpRequest, pk: int) -> Json:
    tokens.withdraw_invitation(user_of(request), pk)
    return {}
