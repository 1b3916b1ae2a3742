import pytest

from engine.errors import Outage
from sessions_app.actions.tokens import issue_token
from tests.samples import BACKUPS, ON_DISK, RETENTION


def row(claim, *texts):
    evidence = [{"id": f"e{n}", "title": "", "text": text} for n, text in enumerate(texts)]
    return {"id": "r", "claim": claim, "evidence": evidence}


@pytest.fixture
def post(client, user):
    token = issue_token(user)

    def send(*rows, token=token):
        headers = {"Authorization": f"Bearer {token}"}
        return client.post("/api/v1/check", {"rows": rows}, "application/json", headers=headers)

    return send


def test_a_row_gets_its_verdict_confidence_and_quote(post):
    (result,) = post(row(ON_DISK, BACKUPS, f"{RETENTION} {ON_DISK}")).json()["results"]
    assert (result["id"], result["verdict"], result["quote"]) == ("r", "confirmed", ON_DISK)
    assert result["confidence"] > 0.5
    assert result["evidence"][0]["source"] == "e1"


def test_one_source_that_disagrees_is_not_drowned_by_one_that_agrees(post):
    longer = RETENTION.replace("7", "30")
    (result,) = post(row(RETENTION, RETENTION, longer)).json()["results"]
    assert (result["verdict"], result["quote"]) == ("disputed", longer)


def test_no_evidence_is_unverified_without_a_call(post, llm):
    results = post(row(ON_DISK), row(ON_DISK, " ")).json()["results"]
    assert ([result["verdict"] for result in results], llm.prompts) == (["unverified"] * 2, [])


def test_a_malformed_row_is_named_and_the_others_are_judged(post):
    reply = post({"id": 1}, row(ON_DISK, ON_DISK), row(" "), "text").json()
    assert [bad["line"] for bad in reply["malformed"]] == [1, 3, 4]
    assert len(reply["results"]) == 1


def test_a_judge_that_is_down_is_no_verdict(post, llm):
    llm.lines["judge"] = Outage("The key was refused.")
    reply = post(row(ON_DISK, ON_DISK))
    assert (reply.status_code, reply.json()["detail"]) == (503, "The key was refused.")


def test_it_needs_a_token_and_has_a_limit(post):
    assert post(row(ON_DISK), token="guess").status_code == 401
    assert "at most 200" in post(*[row(ON_DISK)] * 201).json()["detail"]
    assert "1 MB" in post(row(ON_DISK, "x" * 3_000_000)).json()["detail"]
