import re
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from sessions_app.actions.sessions import run_automatically
from sessions_app.actions.sharing import share
from sessions_app.models import Attempt, Invitation, Token
from sessions_app.selectors.sessions import usage_of
from tests.samples import GOAL

PASSWORD = "a-long-phrase"
NEWCOMER = {"username": "newcomer", "password1": PASSWORD, "password2": PASSWORD}


def link_in(text):
    return re.search(r'http://[^\s"]+', text)[0]


def logs_in(name, password, address="/login/", **options):
    return Client().post(address, {"username": name, "password": password}, **options).status_code


def test_an_invitation_makes_one_ordinary_account(root, client):
    link = link_in(root.browser.post(reverse("invite")).text)
    assert client.post(link, NEWCOMER | {"password2": "other"}).status_code == 400
    assert client.post(link, NEWCOMER).status_code == 302
    assert not User.objects.get(username="newcomer").is_staff
    assert Client().post(link, NEWCOMER | {"username": "second"}).status_code == 404


def test_an_invitation_lapses(root, client):
    link = root.api.call("POST", "invitations", {}).json()["url"]
    Invitation.objects.update(expires_at=timezone.now())
    assert client.get(link).status_code == 404


def test_sign_up_is_closed_until_it_is_opened(client, settings):
    assert client.post(reverse("sign-up"), NEWCOMER).status_code == 404
    settings.SIGN_UP = True
    assert client.post(reverse("sign-up"), NEWCOMER).status_code == 302


@pytest.mark.parametrize("address", ["/login/", "/admin/login/"])
def test_guessing_is_stopped_for_a_while_and_locks_nobody_else_out(address):
    User.objects.create_user("ann", password=PASSWORD, is_staff=True)
    assert [logs_in("ann", "guess", address) for _ in range(6)] == [200] * 5 + [429]
    assert logs_in("ann", PASSWORD, address) == 429
    assert logs_in("ann", PASSWORD, address, REMOTE_ADDR="10.0.0.2") == 302
    Attempt.objects.update(created_at=timezone.now() - timedelta(minutes=16))
    assert logs_in("ann", PASSWORD, address) == 302


def test_a_password_is_changed(person):
    ann = person("ann", password=PASSWORD)
    typed = {
        "old_password": PASSWORD,
        "new_password1": "another-phrase",
        "new_password2": "another-phrase",
    }
    ann.browser.post(reverse("password_change"), typed)
    assert logs_in("ann", "another-phrase") == 302


def test_a_password_is_reset_by_mail_once(client, settings, mailoutbox, work):
    settings.MAIL = True
    ann = User.objects.create_user("ann", "ann@example.org", PASSWORD)
    client.post(reverse("password_reset"), {"email": "ANN@example.org"})
    work(ann)
    link = link_in(mailoutbox[0].body)
    client.post(
        client.get(link)["Location"],
        dict.fromkeys(["new_password1", "new_password2"], "another-phrase"),
    )
    assert logs_in("ann", "another-phrase") == 302
    assert "no longer works" in Client().get(link).text


def test_only_an_admin_makes_a_password_link(person, root):
    address = reverse("reset-link", args=[root.pk])
    assert person("staff", is_staff=True).browser.post(address).status_code == 403
    assert Client().get(link_in(root.browser.post(address).text)).status_code == 302


def test_a_token_is_named_kept_as_a_hash_and_revoked(owner):
    secret = re.search(
        r"dt_[\w-]+", owner.browser.post(reverse("new-token"), {"name": "cron"}).text
    )[0]
    script = Client(headers={"Authorization": f"Bearer {secret}"})
    assert script.get("/api/v1/account").json()["name"] == "analyst"
    assert (
        secret not in str(list(Token.objects.values())) + owner.browser.get(reverse("account")).text
    )
    owner.browser.post(reverse("revoke-token", args=[Token.objects.get(name="cron").pk]))
    assert script.get("/api/v1/account").status_code == 401


def test_a_limit_on_running_sessions_holds_until_one_stops(root, owner, start):
    root.browser.post(reverse("limit", args=[owner.pk]), {"max_running": 1})
    first = start()
    refused = owner.api.call("POST", "sessions", {"goal": GOAL})
    assert (refused.status_code, "running sessions: 1" in refused.text) == (429, True)
    owner.api.call("POST", f"sessions/{first.pk}/pause")
    assert owner.api.call("POST", "sessions", {"goal": GOAL}).status_code == 200
    assert owner.api.call("POST", f"sessions/{first.pk}/resume").status_code == 429


def test_the_month_s_tokens_pause_a_session_until_staff_raise_them(root, owner, start, work):
    root.api.call("PUT", f"users/{owner.pk}/limits", {"monthly_tokens": 1})
    session = work(start())
    assert (session.status, "limit of 1 tokens" in session.error) == ("paused", True)
    assert owner.api.call("POST", "check", {"rows": []}).status_code == 429
    root.api.call("PUT", f"users/{owner.pk}/limits", {})
    owner.api.call("POST", f"sessions/{session.pk}/resume")
    assert work(session).status == "completed"


def test_deleting_a_session_gives_no_tokens_back(owner, start, work):
    usage = usage_of(session := work(start()))
    owner.api.call("DELETE", f"sessions/{session.pk}")
    spent = owner.api.call("GET", "account").json()["tokens_this_month"]
    assert spent == usage["prompt_tokens"] + usage["completion_tokens"] > 0


def test_those_who_can_decide_hear_of_a_checkpoint_and_the_owner_of_the_report(
    owner, person, start, work, settings, mailoutbox
):
    settings.MAIL = True
    owner.api.call("PUT", "account", {"email": "owner@example.org"})
    session = start(auto=False)
    for name in ("reviewer", "viewer", "quiet"):
        one = person(name)
        one.api.call("PUT", "account", {"email": f"{name}@example.org", "notify": name != "quiet"})
        share(session, "viewer" if name == "viewer" else "reviewer", user=name)
    work(session)
    assert [mail.to for mail in mailoutbox] == [["owner@example.org"], ["reviewer@example.org"]]
    assert link_in(mailoutbox[0].body).endswith(session.get_absolute_url())
    run_automatically(session.pk, owner)
    work(session)
    assert [(mail.to, mail.subject[:20]) for mail in mailoutbox[2:]] == [
        (["owner@example.org"], "Your report is ready")
    ]
