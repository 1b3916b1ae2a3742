import re

from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse

from sessions_app.actions.accounts import first_admin_token, local_user
from sessions_app.models import Collection, Evidence, Session
from tests.samples import GOAL, ON_DISK

ADMIN = {"username": "admin", "password1": "a-long-phrase", "password2": "a-long-phrase"}


def test_the_models_and_the_migrations_agree():
    call_command("makemigrations", "--check", "--dry-run")


def test_the_first_link_makes_the_terminal_s_account_the_admin_once(client):
    terminal, link = local_user(), reverse("first-admin", args=[first_admin_token()])
    assert client.post(link, ADMIN).status_code == 302
    assert (local_user().pk, local_user().username) == (terminal.pk, "admin")
    assert local_user().is_superuser
    assert client.post(link, ADMIN | {"username": "second"}).status_code == 404


def test_a_guessed_link_makes_no_admin(client):
    assert client.post(reverse("first-admin", args=["guess"]), ADMIN).status_code == 404


def test_an_upload_is_researched(browser, work):
    upload = SimpleUploadedFile("notes.txt", ON_DISK.encode())
    browser.post("/", {"goal": GOAL, "depth": "quick", "auto": "on", "uploads": upload})
    assert "**notes.txt**" in work(Session.objects.get()).report


def test_a_refused_question_keeps_what_was_typed(browser):
    response = browser.post("/", {"goal": GOAL, "depth": "quick"})
    assert "no service to search the web" in response.text
    assert GOAL in response.text


def test_a_refused_question_keeps_its_uploads_ticked(browser):
    upload = SimpleUploadedFile("notes.txt", ON_DISK.encode())
    page = browser.post("/", {"goal": GOAL, "depth": "quick", "since": "March", "uploads": upload})
    assert re.search(r"checked>\s*notes.txt", page.text)


def test_nobody_can_tick_another_s_documents(client, start, django_user_model):
    start()
    client.force_login(django_user_model.objects.create_user("stranger"))
    asked = {"goal": GOAL, "depth": "quick", "collections": Collection.objects.get().pk}
    assert client.post("/", asked).status_code == 400


def test_the_empty_home_page_s_example_is_answered_from_the_manual(browser, work):
    assert reverse("example") in browser.get("/").text
    browser.post(reverse("example"))
    assert "how-it-works.md" in work(Session.objects.get()).report


def test_a_citation_opens_its_passage_inside_the_source(browser, start, work):
    page = browser.get(work(start()).get_absolute_url()).text
    link = re.search(rf'{ON_DISK} <a href="([^"]+)"', page)[1]
    assert f'# Storage\n\n<mark id="quote">{ON_DISK}</mark> Lantern' in browser.get(link).text


def test_markup_in_a_goal_or_a_document_stays_text(browser, start, work, docs):
    attack = "<script>alert(1)</script> ![x](//example.invalid/x.png)"
    (docs / "storage.md").write_text(f"# {attack}\n\nLantern stores messages as {attack}.")
    session = work(start(f"How does Lantern store messages? {attack}"))
    quoted = Evidence.objects.filter(text__contains="script").first()
    for url in ("/", session.get_absolute_url(), reverse("evidence", args=[session.pk, quoted.pk])):
        page = browser.get(url).text
        assert "&lt;script&gt;alert" in page
        assert "<script>alert" not in page
        assert "<img" not in page
