"""Stopping and putting away a session, and deciding its checkpoints beside other people."""

import re

from django.urls import reverse

from sessions_app.actions.sharing import share
from sessions_app.models import Checkpoint, Claim, LLMCall, Session
from sessions_app.selectors.sessions import waiting_checkpoints
from tests.samples import ON_DISK


def test_a_cancelled_session_spends_nothing_more_until_it_is_retried(owner, start, work):
    session = work(start(), jobs=3)
    owner.browser.post(reverse("cancel", args=[session.pk]))
    paid = set(LLMCall.objects.values_list("pk", flat=True))
    owner.browser.post(reverse("resume", args=[session.pk]))
    assert (work(session).status, LLMCall.objects.count()) == ("cancelled", len(paid))
    owner.browser.post(reverse("retry", args=[session.pk]))
    assert ON_DISK in work(session).report
    assert owner.api.call("POST", f"sessions/{session.pk}/cancel").status_code == 409


def test_a_cancelled_session_s_checkpoints_wait_for_nobody(owner, at_critiques):
    waiting = waiting_checkpoints(at_critiques)[0].pk
    assert owner.api.call("POST", f"sessions/{at_critiques.pk}/cancel").json()["checkpoints"] == []
    assert (
        owner.api.call("POST", f"sessions/{at_critiques.pk}/checkpoints/{waiting}").status_code
        == 409
    )


def test_the_list_is_searched_and_filtered(owner, start, work):
    done, running = work(start()), start("How does Lantern deliver messages?")
    owner.browser.post(reverse("archive", args=[done.pk]))

    def listed(query):
        return re.findall(r'href="/sessions/([^/]+)/"', owner.browser.get(f"/?{query}").text)

    assert listed("") == listed("q=DELIVER+lantern") == listed("status=running") == [running.pk]
    assert listed("q=kafka") == listed("whose=shared") == []
    assert listed("whose=archived") == [done.pk]
    assert owner.api.call("POST", f"sessions/{running.pk}/archive").status_code == 400


def test_deleting_a_session_leaves_the_library(owner, start, work):
    session = work(start())
    owner.browser.get(reverse("delete", args=[session.pk]))
    assert Session.objects.exists()
    owner.browser.post(reverse("delete", args=[session.pk]))
    assert not (Session.objects.exists() or Claim.objects.exists() or owner.memories.exists())
    assert owner.api.items("search?q=append-only")


def test_a_session_that_is_deleted_while_it_runs_harms_no_worker(owner, start, work):
    session, other = work(start(), jobs=3), start()
    owner.api.call("DELETE", f"sessions/{session.pk}")
    assert work(other).status == "completed"


def test_of_two_who_decide_at_once_the_second_is_told_and_keeps_their_text(
    at_critiques, owner, person
):
    rival, session = person("rival"), at_critiques
    share(session, "reviewer", user="rival")
    address = reverse("decide", args=[session.pk, waiting_checkpoints(session)[0].pk])
    assert rival.browser.post(address).status_code == 302
    late = owner.browser.post(address, {"challenges": "What about backups?"})
    assert late.status_code == 409
    assert "already been decided, by rival" in late.text
    assert "What about backups?" in late.text


def test_a_plan_that_somebody_has_edited_meanwhile_is_not_approved_unseen(start, work, owner):
    session = work(start(auto=False))
    seen = owner.api.call("GET", f"sessions/{session.pk}").json()
    address = f"sessions/{session.pk}/checkpoints/{seen['checkpoints'][0]['id']}"
    seen["plan"]["brief"]["reader"] = "the board"
    owner.api.call("POST", address, {"plan": seen["plan"], "approve": False})
    assert owner.api.call("POST", address, {"revision": seen["plan_revision"]}).status_code == 409


def test_accept_all_takes_only_what_was_seen(at_critiques, owner):
    first, second = waiting_checkpoints(at_critiques)
    owner.browser.post(reverse("accept-all", args=[at_critiques.pk]), {"seen": [first.pk]})
    assert list(waiting_checkpoints(at_critiques)) == [second]
    assert Checkpoint.objects.get(pk=first.pk).decided_by == owner


def test_the_doubtful_come_first_and_a_ruling_says_who_and_when(at_critiques, owner, work):
    session = at_critiques
    seen = [one.pk for one in waiting_checkpoints(session)]
    owner.api.call("POST", f"sessions/{session.pk}/checkpoints", {"checkpoints": seen})
    last = waiting_checkpoints(work(session)).last()
    doubtful = last.task.claims.create(
        text="It is free.", kind="fact", verdict="unverified", level="speculative"
    )
    page = owner.browser.get(session.get_absolute_url()).text
    assert re.search(r'name="text-(\d+)"', page)[1] == str(doubtful.pk)
    owner.browser.post(
        reverse("decide", args=[session.pk, last.pk]), {f"ruling-{doubtful.pk}": "rejected"}
    )
    shown = owner.browser.get(reverse("work", args=[session.pk, last.task_id])).text
    assert re.search(r"rejected by analyst, \w+", shown)
