"""Where staff invite people and set their limits."""

from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from engine.errors import BadInput
from sessions_app.actions import tokens
from sessions_app.actions.accounts import reset_link, set_limits
from sessions_app.actions.mail import send_invitation
from sessions_app.selectors.access import require_admin, require_staff
from sessions_app.selectors.allowances import people
from sessions_app.views.responses import page_of, refusal_shown
from sessions_app.views.security import user_of


class LimitsForm(forms.Form):
    max_running = forms.IntegerField(required=False)
    monthly_tokens = forms.IntegerField(required=False)


def page(request: HttpRequest, status: int = 200, **shown: Any) -> HttpResponse:
    require_staff(user_of(request))
    context = {
        "people": page_of(request, people(request.GET.get("q", ""))),
        "invitations": tokens.open_invitations(),
    }
    return render(request, "people.html", context | shown, status=status)


@require_POST
@never_cache
def invite(request: HttpRequest) -> HttpResponse:
    user, email = user_of(request), request.POST.get("email", "").strip()
    with refusal_shown(request) as outcome:
        link = tokens.invite(user, email)
        return page(request, invitation=link, mailed=send_invitation(user, email, link))
    return page(request, outcome.status, typed=email)


@require_POST
def withdraw(request: HttpRequest, pk: int) -> HttpResponse:
    tokens.withdraw_invitation(user_of(request), pk)
    return redirect("people")


@require_POST
def limit(request: HttpRequest, pk: int) -> HttpResponse:
    require_staff(user_of(request))
    person, form = get_object_or_404(User, pk=pk), LimitsForm(request.POST)
    with refusal_shown(request):
        if not form.is_valid():
            raise BadInput(_("A limit must be a whole number."))
        set_limits(user_of(request), person, **form.cleaned_data)
        messages.success(request, _("Saved."))
    return redirect("people")


@require_POST
@never_cache
def reset(request: HttpRequest, pk: int) -> HttpResponse:
    require_admin(user_of(request))
    person = get_object_or_404(User, pk=pk)
    return page(request, reset=reset_link(person), reset_of=person)
