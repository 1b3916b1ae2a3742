from datetime import timedelta

import pytest
from django.db.models import F
from django.urls import reverse
from django.utils import timezone

from engine.errors import BadInput
from engine.values import Stance
from sessions_app.actions.checkpoints import Decision, decide
from sessions_app.actions.collections import add_folder
from sessions_app.actions.conflicts import decide_conflict
from sessions_app.actions.sessions import start_session
from sessions_app.models import Claim, Conflict, Evidence, SearchCall
from sessions_app.queue import SERVER_QUEUE
from sessions_app.selectors.published import as_json
from sessions_app.selectors.sessions import waiting_checkpoints
from tests import samples
from tests.samples import GOAL, ON_DISK, RETENTION, SPEED

LONGER = "Lantern stores messages for 30 days by default."


@pytest.fixture
def disagreement(docs):
    (docs / "notes.md").write_text(f"---\ndate: 2025-06-01\n---\n# Notes | draft\n\n{LONGER}\n")


def verdicts(session):
    return {claim["text"]: claim["verdict"] for claim in as_json(session)["claims"]}


def prose(session):
    session.refresh_from_db()
    return session.report.partition("## Where sources disagree")[0]


def conflict_on(text):
    return Conflict.objects.get(claim__text=text)


def test_a_conflict_is_flagged_and_shown_side_by_side_once(start, work, disagreement):
    session = work(start())
    assert [verdicts(session)[text] for text in (RETENTION, LONGER)] == ["disputed"] * 2
    assert {conflict["state"] for conflict in as_json(session)["conflicts"]} == {"flagged"}
    assert RETENTION not in prose(session)
    head, _, quotes = (line for line in session.report.splitlines() if line.startswith("|"))
    assert "Notes &#124; draft, 2025-06-01" in head
    assert RETENTION in quotes and LONGER in quotes


def test_a_conflict_is_open_at_the_checkpoint_and_a_decision_there_holds(
    start, work, user, disagreement
):
    session = start(auto=False)
    while points := list(waiting_checkpoints(work(session))):
        for point in points:
            if point.kind == "verification" and point.task.claims.filter(text=RETENTION):
                assert conflict_on(RETENTION).state == "open"
                decide_conflict(
                    session, conflict_on(RETENTION).pk, user, Stance.SUPPORTS, "Tested."
                )
            decide(point, user, Decision())
    assert RETENTION in prose(session)
    assert "by analyst: Tested." in session.report


def test_deciding_afterwards_settles_both_sides_and_rewrites_the_report(
    start, work, user, client, disagreement
):
    session = work(start())
    client.force_login(user)
    assert client.get(session.get_absolute_url()).text.count("which source is right?") == 1
    url = reverse("resolve", args=[session.pk, conflict_on(LONGER).pk])
    client.post(url, {"prevails": "supports", "reason": "The notes are newer."})
    assert [verdicts(session)[text] for text in (RETENTION, LONGER)] == ["disputed", "confirmed"]
    assert LONGER in prose(session)
    assert "which source is right?" not in client.get(session.get_absolute_url()).text
    other = type(user).objects.create_user("other")
    with pytest.raises(BadInput, match="already been decided, by analyst"):
        decide_conflict(session, conflict_on(RETENTION).pk, other, Stance.SUPPORTS, "No.")


def test_a_second_hand_collection_does_not_verify(user, docs, work):
    collections = [add_folder(user, docs, primary=False)]
    session = work(start_session(user, GOAL, collections, SERVER_QUEUE, auto=True))
    assert {claim["level"] for claim in as_json(session)["claims"]} == {"supported"}


def test_a_judgement_is_labelled_and_names_the_claims_that_it_rests_on(start, work, llm):
    advice = "Choose Lantern where messages must outlive a restart."
    llm.lines["propose"] = {"proposals": [{"text": advice, "rests_on": ["F1"]}]}
    session = work(start())
    claims = {claim["id"]: claim for claim in as_json(session)["claims"]}
    (judgement,) = (claim for claim in claims.values() if claim["kind"] == "judgement")
    assert [claims[pk]["verdict"] for pk in judgement["rests_on"]] == ["confirmed"]
    assert f"**Proposal:** {advice}" in session.report
    assert "Disputed or unverified" not in session.report


def test_the_page_and_the_report_say_that_an_llm_judge_is_not_calibrated(start, work, client, user):
    session = work(start())
    client.force_login(user)
    assert client.get(session.get_absolute_url()).text.count("not calibrated for this judge") == 2


def test_evidence_across_a_page_break_is_one_quote_with_both_pages(start, work, docs):
    pages = ["Lantern delivers 12,000 messages"], ["a second on one core."]
    (docs / "speed.html").unlink()
    (docs / "speed.pdf").write_bytes(samples.pdf(*pages))
    session = work(start())
    assert Evidence.objects.get(claim__text=SPEED).pages == "1-2"
    assert "(p. 1-2)" in session.report


def judged_again(session, llm):
    asked = [prompt for prompt in llm.asked("judge") if f"Statement: {ON_DISK}" in prompt]
    assert verdicts(session)[ON_DISK] == "confirmed"
    return len(asked) > 1


def test_what_was_verified_is_reused_without_a_search_or_a_judgement(start, work, llm):
    work(start())
    session = work(start())
    assert not judged_again(session, llm)
    assert not SearchCall.objects.filter(job__session=session, job__kind="verify").exists()
    assert all(claim["recalled"] for claim in as_json(session)["claims"])


def test_it_is_verified_again_once_its_source_has_changed(start, work, llm, docs):
    work(start())
    (docs / "storage.md").write_text(f"# Storage\n\n{ON_DISK} That is all.\n")
    assert judged_again(work(start()), llm)


def test_it_is_verified_again_after_30_days_however_often_it_was_reused(start, work, llm):
    work(start())
    Claim.objects.update(judged_at=timezone.now() - timedelta(days=29))
    assert not judged_again(work(start()), llm)
    Claim.objects.update(judged_at=F("judged_at") - timedelta(days=2))
    assert judged_again(work(start()), llm)


def test_a_document_that_is_added_later_can_still_dispute_it(start, work, docs):
    work(start())
    (docs / "notes.md").write_text(LONGER)
    assert verdicts(work(start()))[RETENTION] == "disputed"


def test_it_never_crosses_users(start, work, llm, docs, django_user_model):
    work(start())
    other = django_user_model.objects.create_user("other")
    session = start_session(other, GOAL, [add_folder(other, docs)], SERVER_QUEUE, auto=True)
    assert judged_again(work(session), llm)
