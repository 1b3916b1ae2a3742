"""A user's own page: their address, what they have spent, and their API tokens."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from sessions_app.actions import tokens
from sessions_app.actions.accounts import set_contact
from sessions_app.selectors.allowances import account_of, tokens_this_month
from sessions_app.views.responses import refusal_shown
from sessions_app.views.security import user_of


def page(request: HttpRequest) -> HttpResponse:
    with refusal_shown(request) as outcome:
        if request.method == "POST":
            set_contact(user_of(request), request.POST.get("email", ""), "notify" in request.POST)
            messages.success(request, _("Saved."))
            return redirect("account")
    return _render(request, outcome.status)


@require_POST
@never_cache
def new_token(request: HttpRequest) -> HttpResponse:
    """Not by way of a redirect, whose message would be stored."""
    with refusal_shown(request) as outcome:
        secret = tokens.issue_token(user_of(request), request.POST.get("name", ""))
        return _render(request, secret=secret)
    return _render(request, outcome.status)


@require_POST
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    tokens.revoke_token(user_of(request), pk)
    return redirect("account")


def _render(request: HttpRequest, status: int = 200, secret: str = "") -> HttpResponse:
    user = user_of(request)
    context = {
        "account": account_of(user.pk),
        "spent": tokens_this_month(user.pk),
        "mail": settings.MAIL,
        "secret": secret,
    }
    return render(request, "accounts/account.html", context, status=status)
