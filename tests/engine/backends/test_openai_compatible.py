import socket

import pytest

from engine.backends.llm.openai_compatible import OpenAICompatible
from engine.errors import Hiccup, Outage
from engine.ports import Reply, Request
from tests.model_server import completion

REQUEST = Request("answer#1", "Reply in JSON.", {"type": "object"}, 100)
KEY = "sk-0123456789"


def error(message="", **fields):
    return {"error": {"message": message, **fields}}


@pytest.fixture
def client(model_server):
    return OpenAICompatible(model_server.url, KEY, "some-model")


def test_it_asks_for_a_schema_and_returns_the_usage(model_server, client):
    model_server.intercept = lambda _: (200, completion("{}"))
    assert client.complete(REQUEST) == Reply("{}", "stop", 100, 10)
    assert model_server.requests[0]["response_format"]["json_schema"]["schema"] == REQUEST.schema


def test_the_schema_is_spelled_out_before_what_changes(model_server, client):
    model_server.intercept = lambda _: (200, completion("{}"))
    client.complete(Request("pick#1", "Pick.\n\nWhich?", {"enum": ["灯"]}, 100, "Pick.\n"))
    sent = model_server.requests[0]["messages"][0]["content"]
    assert sent == 'Pick.\n\nJSON schema of the reply: {"enum": ["灯"]}\n\nWhich?'


def test_it_falls_back_through_the_formats_and_remembers(model_server, client):
    refusal = (400, error("This response_format type is unavailable now"))
    model_server.intercept = lambda r: (
        refusal if "response_format" in r else (200, completion("{}"))
    )
    client.complete(REQUEST)
    client.complete(REQUEST)
    formats = [r.get("response_format", {}).get("type") for r in model_server.requests]
    assert formats == ["json_schema", "json_object", None, None]
    assert '{"type": "object"}' in model_server.requests[-1]["messages"][0]["content"]


def test_it_drops_the_parameters_that_a_server_refuses(model_server, client):
    def reasoning_model(request):
        for name in ("max_tokens", "temperature"):
            if name in request:
                return 400, error("Unsupported parameter", param=name)
        return 200, completion("{}")

    model_server.intercept = reasoning_model
    client.complete(REQUEST)
    assert model_server.requests[-1]["max_completion_tokens"] == 100


@pytest.mark.parametrize(
    ("status", "body", "fix"),
    [
        (401, error(f"Incorrect API key provided: {KEY}"), "Check OPENAI_API_KEY"),
        (400, [error("API key not valid.")], "Check OPENAI_API_KEY"),
        (429, error(code="insufficient_quota"), "Add credit"),
        (402, error("Insufficient Balance"), "Add credit"),
        (200, error("More credits needed", code=402), "Add credit"),
        (404, error("model 'some-model' not found"), "Set DEEPTHINK_MODEL"),
        (400, error("maximum context length is 4096; lower max_tokens"), "CONTEXT_TOKENS"),
        (404, "404 page not found", "usually ends in /v1"),
        (403, error(f"Forbidden for {KEY}"), "refused the request"),
    ],
)
def test_a_lasting_failure_names_its_fix_and_is_not_retried(
    model_server, client, status, body, fix
):
    model_server.intercept = lambda _: (status, body)
    with pytest.raises(Outage, match=fix) as raised:
        client.complete(REQUEST)
    assert not isinstance(raised.value, Hiccup)
    assert KEY not in str(raised.value)
    assert len(model_server.requests) == 1


@pytest.mark.parametrize(
    ("status", "body"),
    [(500, "oops"), (200, error("Upstream", code=502)), (200, "<html>"), (200, {"choices": []})],
)
def test_a_passing_failure_is_a_hiccup(model_server, client, status, body):
    model_server.intercept = lambda _: (status, body)
    with pytest.raises(Hiccup):
        client.complete(REQUEST)


def test_a_rate_limit_carries_the_wait(model_server, client):
    model_server.intercept = lambda _: (429, error(code="rate_limit"), {"Retry-After": "7"})
    with pytest.raises(Hiccup) as raised:
        client.complete(REQUEST)
    assert raised.value.retry_after == 7


def test_an_unreachable_server_is_named_without_its_password():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}/v1"
        with pytest.raises(Hiccup, match=f"Cannot reach the model server at http://{address}"):
            OpenAICompatible(f"http://me:secret@{address}", "", "m").complete(REQUEST)


def test_a_silently_truncated_prompt_is_noticed(model_server, client):
    model_server.intercept = lambda _: (200, completion("{}", prompt_tokens=2048))
    with pytest.raises(Outage, match="too small"):
        client.complete(Request("answer#1", "word " * 6000, {}, 100))
