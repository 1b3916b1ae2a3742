from django.apps import apps
from django.contrib.auth.models import Permission
from django.contrib.contenttypes.models import ContentType
from django.urls import reverse

from sessions_app.actions.sharing import publish_link
from sessions_app.models import Checkpoint, Claim, Session, Source
from sessions_app.selectors.sessions import waiting_checkpoints
from tests import databases
from tests.samples import RETENTION

MODELS = list(apps.get_app_config("sessions_app").get_models())


def page(model, name, *args):
    return reverse(f"admin:sessions_app_{model._meta.model_name}_{name}", args=args)


def act(user, action, *rows):
    chosen = {"action": action, "_selected_action": [row.pk for row in rows]}
    return user.browser.post(page(type(rows[0]), "changelist"), chosen, follow=True).text


def test_every_model_is_listed_searched_and_opened_without_a_secret(root, start, work, docs):
    (docs / "notes.md").write_text(RETENTION.replace("7", "30"))
    secrets = publish_link(work(start(options={"council": True}))).secret, root.tokens.get().digest
    for model in MODELS:
        addresses = [page(model, "changelist"), f"{page(model, 'changelist')}?q=lantern"]
        addresses += [page(model, "change", row.pk) for row in model.objects.all()[:1]]
        for response in map(root.browser.get, addresses):
            assert response.status_code == 200, model
            assert not any(secret in response.text for secret in secrets), model


def test_evidence_and_history_cannot_be_changed(root, start, work):
    work(start())
    claim = Claim.objects.first()
    for address in (
        page(Claim, "change", claim.pk),
        page(Claim, "delete", claim.pk),
        page(Claim, "add"),
    ):
        assert root.browser.post(address, {"text": "Forged", "post": "yes"}).status_code == 403


def test_an_admin_decides_cancels_and_retries(root, at_critiques, work):
    session, checkpoint = at_critiques, waiting_checkpoints(at_critiques)[0]
    act(root, "accept", checkpoint)
    assert Checkpoint.objects.get(pk=checkpoint.pk).decided_by == root
    assert "already been decided, by root" in act(root, "accept", checkpoint)
    act(root, "cancel", session)
    assert work(session).status == "cancelled"
    act(root, "retry", session)
    act(root, "automate", session)
    assert work(session).status == "completed"


def test_staff_who_may_only_look_cannot_act(person, start):
    staff, session = person("staff", is_staff=True), start()
    assert staff.browser.get(page(Session, "changelist")).status_code == 403
    staff.user_permissions.add(
        Permission.objects.get(codename="view_session", content_type__app_label="sessions_app")
    )
    act(staff, "cancel", session)
    assert Session.objects.get().status == "running"


def test_no_shortcut_or_filter_gives_a_secret_away(root, start, work):
    link = publish_link(work(start()))
    kind = ContentType.objects.get_for_model(link)
    assert root.browser.get(f"/admin/r/{kind.pk}/{link.pk}/").status_code == 404
    assert (
        root.browser.get(page(type(link), "changelist"), {"secret__startswith": "a"}).status_code
        == 400
    )


def test_a_user_is_deleted_with_all_that_they_stored(root, start, work, user):
    indexed = databases.contents()["library_runs"]
    work(start())
    root.browser.post(reverse("admin:auth_user_delete", args=[user.pk]), {"post": "yes"})
    assert not (Session.objects.exists() or Source.objects.exists())
    assert "append-only" not in str(databases.contents())
    assert databases.contents()["library_runs"] == indexed
