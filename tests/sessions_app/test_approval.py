import re

import pytest
from django.urls import reverse

from domains.models import ResearchKind
from engine.errors import BadInput
from sessions_app.actions.checkpoints import Decision, decide
from sessions_app.actions.collections import add_folder
from sessions_app.actions.sessions import run_automatically
from sessions_app.models import SearchCall, Session, Task
from sessions_app.selectors.published import as_json
from tests.fakes import careful_reader
from tests.samples import BACKUPS, GOAL

BACKING_UP = "How are backups of Lantern taken?"


@pytest.fixture
def waiting(start, work, apart):
    return work(start(auto=False))


@pytest.fixture
def submit(browser, waiting):
    url = reverse("decide", args=[waiting.pk, waiting.checkpoints.get().pk])
    return lambda **fields: browser.post(url, {k.replace("__", "."): v for k, v in fields.items()})


@pytest.fixture
def unclear(llm):
    asked = [{"question": "Which version?", "assumption": "The newest one."}]
    llm.lines["scope"] = careful_reader("scope", "", {}) | {"unclear": asked}


def test_planning_makes_no_search(waiting):
    assert not SearchCall.objects.filter(job__kind="plan").exists()


def test_the_page_shows_the_plan_with_its_estimate(settings, start, work, browser):
    settings.PRICE = "1000, 2000"
    page = browser.get(work(start(auto=False)).get_absolute_url()).text
    assert re.search(r"About \d+ calls, [\d,]+ tokens, .*, \$\d+\.\d\d", page)
    assert "1 to survey (vendor docs, benchmarks)" in page


def test_tasks_are_added_moved_and_removed_in_the_browser(submit, waiting, work):
    moved = {"threads__1__tasks__0__thread": "new", "threads__0__tasks__0__topic": ""}
    assert submit(task__topic=BACKING_UP, task__thread="1", **moved).status_code == 302
    assert [one.tasks.get().topic for one in waiting.threads.all()] == [
        BACKING_UP,
        "how fast does Lantern deliver messages?",
    ]
    run_automatically(waiting.pk, waiting.owner)
    assert BACKUPS in work(waiting).report


def test_an_edit_can_be_saved_without_approving(submit, waiting):
    before = as_json(waiting)["estimate"]["calls"]
    submit(threads__0__tasks__0__need="open", save="")
    after = as_json(Session.objects.get())
    assert (after["status"], after["threads"][0]["round_budget"]) == ("waiting", 4)
    assert after["estimate"]["calls"] > before


@pytest.mark.parametrize(
    ("fields", "at", "message"),
    [
        ({"threads.1.stages.0.source_types": "TBD"}, "", "is not a source type"),
        ({"brief.subjects.1.name": "Beacon", "brief.subjects.1.distinction": "x"}, "", "No thread"),
        ({"brief.subjects.1.name": "Beacon"}, "brief.subjects.1.distinction", "This is empty"),
        ({"task.topic": "Which is best?"}, "", "Comparing and recommending"),
        ({"threads.1.tasks.0.topic": "???", "threads.0.tasks.0.topic": ""}, "", "asks nothing"),
    ],
)
def test_a_bad_edit_gets_a_message_at_its_field_and_is_kept(submit, waiting, fields, at, message):
    before, (name, typed) = as_json(waiting)["plan"], next(iter(fields.items()))
    page = submit(**fields).text
    assert re.search(rf'{at or name}_error" role="alert">[^<]*{message}', page)
    assert re.search(rf'name="{name}"[^<]*{re.escape(typed)}', page)
    assert as_json(Session.objects.get())["plan"] == before


def test_a_plan_is_edited_and_approved_through_the_api(api, work, user, docs):
    add_folder(user, docs)
    name = api("sessions", {"goal": GOAL, "depth": "quick"}).json()["id"]
    work(Session.objects.get())
    state = api(f"sessions/{name}").json()
    url, plan = f"sessions/{name}/checkpoints/{state['checkpoints'][0]['id']}", state["plan"]
    plan["threads"][0]["tasks"][0] |= {"topic": BACKING_UP, "target": "sure"}
    refused = api(url, {"plan": plan})
    assert refused.json()["problems"][0]["field"] == "threads.0.tasks.0.target"
    assert api(f"sessions/{name}").json()["checkpoints"][0]["refused_edit"]["plan"] == plan
    plan["threads"][0]["tasks"][0]["target"] = "verified"
    assert api(url, {"plan": plan}).json()["tasks"][0]["topic"] == BACKING_UP
    assert (refused.status_code, api(url, {}).status_code) == (400, 409)


def test_another_s_session_is_not_there_for_the_api(api, waiting, django_user_model):
    Session.objects.update(owner=django_user_model.objects.create_user("stranger"))
    posts = {"tasks": {"topic": "Why?"}, "resume": {}, "checkpoints/1": {}, "tasks/1/skip": {}}
    posts |= {"threads/1/stop": {}, "threads/1/retry": {}, "parked/1/follow-up": {}}
    for path, body in (posts | {"": None, "files/findings.md": None}).items():
        assert api(f"sessions/{waiting.pk}/{path}".rstrip("/"), body).status_code == 404


def test_in_auto_mode_the_report_states_the_assumptions(unclear, start, work):
    assert "## Assumptions\n\n- Which version? Assumed: The newest one." in work(start()).report


def test_an_answer_has_the_plan_made_again(unclear, waiting, work, user, llm):
    decide(waiting.checkpoints.get(), user, Decision(answers={1: "Version 3"}))
    assert work(waiting).status == "waiting"
    assert 'Asked "Which version?", the user said: Version 3' in llm.asked("brief")[1]
    run_automatically(waiting.pk, waiting.owner)
    assert "Assum" not in work(waiting).report


def test_even_in_auto_mode_nothing_runs_on_a_plan_that_fails_the_gate(start, work):
    ResearchKind.objects.filter(name="technology").update(survey="various")
    session = work(start())
    assert (session.status, session.jobs.count()) == ("waiting", 2)


def test_an_admin_edits_the_table_of_kinds(admin_client, start, work):
    url = reverse(
        "admin:domains_researchkind_change", args=[ResearchKind.objects.get(name="technology").pk]
    )
    row = {"extract": "registries", "diversify": "forums", "verify": "code"}
    assert "is not a source type" in admin_client.post(url, row | {"survey": "TBD"}).text
    admin_client.post(url, row | {"survey": "changelogs"})
    work(start())
    assert SearchCall.objects.filter(query__endswith=" changelogs").exists()


def redefine(task):
    task.topic = "Something else?"
    task.save()


@pytest.mark.parametrize(
    "change",
    [
        redefine,
        Task.delete,
        lambda _: Task.objects.update(target="verified"),
        lambda _: Task.objects.all().delete(),
    ],
)
def test_an_approved_task_cannot_be_redefined_or_deleted(submit, change):
    submit()
    with pytest.raises(BadInput, match="has been approved"):
        change(Task.objects.first())


def test_nor_can_an_admin_do_so(submit, admin_user, client):
    submit()
    client.force_login(admin_user)
    task = Task.objects.first()
    for name, pk in (("task", task.pk), ("thread", task.thread_id), ("session", task.session_id)):
        change, delete = (
            reverse(f"admin:sessions_app_{name}_{v}", args=[pk]) for v in ("change", "delete")
        )
        assert client.get(change).status_code == 200
        assert {client.post(url, {"post": "yes"}).status_code for url in (change, delete)} == {403}


def test_what_was_written_into_the_brief_outlasts_sending_the_plan_back(submit, waiting, work, llm):
    submit(save="", brief__givens="A team of four", brief__out_of_scope="Windows", feedback="Hm")
    assert len(llm.asked("brief")) == 1
    submit(send_back="", feedback="Ask about backups.")
    brief = as_json(work(waiting))["plan"]["brief"]
    assert (brief["givens"], brief["out_of_scope"]) == (["A team of four"], ["Windows"])
    assert "A team of four" in llm.asked("brief")[-1]


def test_the_api_caps_a_session_that_is_under_way_but_not_below_what_it_has_spent(api, waiting):
    assert (
        api(f"sessions/{waiting.pk}/resume", {"max_tokens": 9000}).json()["caps"]["tokens"] == 9000
    )
    assert "spent" in api(f"sessions/{waiting.pk}/resume", {"max_tokens": 9}).json()["detail"]
