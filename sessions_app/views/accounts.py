"""The one-time link that creates the first admin."""

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import BaseUserCreationForm
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from engine.errors import BadInput
from sessions_app.actions.accounts import is_first_admin_token, local_user, make_first_admin


@login_not_required
def first_admin(request: HttpRequest, token: str) -> HttpResponse:
    if not is_first_admin_token(token):
        return render(request, "accounts/spent_link.html", status=404)
    form: BaseUserCreationForm[User] = BaseUserCreationForm(
        request.POST or None, instance=local_user(), initial={"username": ""}
    )
    if form.is_valid():
        try:
            admin = make_first_admin(form.cleaned_data["username"], form.cleaned_data["password1"])
        except BadInput as problem:
            form.add_error(None, str(problem))
        else:
            login(request, admin)
            return redirect("home")
    return render(request, "accounts/first_admin.html", {"form": form})
