import json
import re
from os.path import commonprefix

import jinja2
import pytest
from pydantic import BaseModel

from engine.appetite import EMBEDDED, hosted
from engine.errors import BadReply, OnlyReasoning
from engine.evidence.drafting.gaps import reworded
from engine.language import estimate_tokens
from engine.phases.anchor import anchor
from engine.phases.synthesize import synthesize
from engine.ports import Reply
from engine.thinking.critique import critique
from engine.thinking.steps import reason
from tests.fakes import Script, asker, desk, first_draft, passage, question

GOOD = '{"paragraph": "Fine."}'


class Paragraph(BaseModel):
    paragraph: str


def ask(llm, **options):
    return asker(llm, **options)("answer", Paragraph, question="Why?", claims=[], most=2)


@pytest.mark.parametrize(
    "text",
    [
        f"```json\n{GOOD}\n```",
        f"<think>Maybe {{this}}?</think>{GOOD}",
        f"<thinking>Maybe {{this}}?</thinking>{GOOD}",
        f"only the closing {{tag}}</think>\n{GOOD}",
        f"Here you are: {GOOD} Anything {{else}}?",
    ],
)
def test_it_finds_the_object_in_a_wrapped_reply(text):
    llm = Script(answer=text)
    assert ask(llm).paragraph == "Fine."
    assert len(llm.prompts) == 1


@pytest.mark.parametrize(
    ("bad", "complaint"),
    [
        ('{"words": 1}', "paragraph: Field required"),
        ("No.", "not a JSON object"),
        (Reply(GOOD, ""), "ended early"),
        (Reply('{"paragraph": "Fi', "length"), "cut off"),
    ],
)
def test_it_asks_again_and_says_what_was_wrong(bad, complaint):
    llm = Script(answer=[bad, GOOD])
    assert ask(llm).paragraph == "Fine."
    assert complaint in llm.asked("answer")[1]


def test_it_gives_up_after_three_tries():
    llm = Script(answer="No.")
    with pytest.raises(BadReply, match="no usable reply in 3 tries"):
        ask(llm)
    assert len(llm.prompts) == 3


def test_a_missing_variable_raises():
    with pytest.raises(jinja2.UndefinedError):
        asker(Script())("answer", Paragraph, claims=[], most=2)


def test_it_names_the_language():
    llm = Script(answer=GOOD)
    ask(llm, language="zh")
    assert "Write in Chinese." in llm.asked("answer")[0]


def test_the_schema_is_closed_and_has_no_references():
    class Inner(BaseModel):
        text: str

    class Outer(BaseModel):
        items: list[Inner]

    class Spy:
        def complete(self, request):
            self.schema = request.schema
            return Reply('{"items": []}', "stop")

    spy = Spy()
    asker(spy)("answer", Outer, {"items": {"maxItems": 2}}, question="", claims=[], most=1)
    assert "$ref" not in json.dumps(spy.schema)
    assert spy.schema["properties"]["items"]["maxItems"] == 2
    assert spy.schema["properties"]["items"]["items"]["additionalProperties"] is False


@pytest.mark.parametrize("window", [2048, 4096])
def test_prompts_leave_a_small_window_room_for_the_reply(window):
    passages = [passage(f"Lantern stores message {n}. " * 32, source=n) for n in range(12)]
    llm = Script()
    first_draft(desk(llm, *passages, appetite=hosted(window)), question("How does Lantern store?"))
    assert llm.asked("draft")
    assert max(estimate_tokens(prompt) for _, prompt in llm.prompts) < window * 0.6


class Listener(Script):
    def __init__(self):
        super().__init__()
        self.requests = []

    def complete(self, request):
        self.requests.append(request)
        return super().complete(request)


def researched(subject, appetite=None):
    """The requests of one task, from its anchor to its conclusion."""
    llm, asked = Listener(), question(f"How does {subject} store messages?")
    texts = (f"{subject} stores messages on disk.", f"{subject} stores large messages apart.")
    bench = desk(llm, *(passage(text, n) for n, text in enumerate(texts, 1)), appetite=appetite)
    anchor(bench, asked, subject)
    draft = first_draft(bench, asked)
    reason(bench, "move", asked, draft.claims, [], 1)
    reworded(bench, "round", asked, [asked.topic])
    critique(bench, "move", asked, draft.claims)
    synthesize(bench, asked, draft.claims)
    return {re.match(r"\w+", request.position)[0]: request for request in llm.requests}


def test_a_tasks_prompts_open_with_all_that_another_tasks_share():
    ours, theirs = researched("Lantern"), researched("Beacon")
    repeated = {"anchor", "draft", "judge", "gaps", "reason", "reword", "critique", "scores"}
    assert ours.keys() == {*repeated, "section"}
    for name, request in ours.items():
        both = [request.prompt_with_schema, theirs[name].prompt_with_schema]
        shared = len(commonprefix(both))  # noqa: RUF071 - no paths
        opening, rest = request.prompt_with_schema[:shared], request.prompt_with_schema[shared:]
        assert json.dumps(request.schema) in opening, name
        closing = [line for line in rest.splitlines() if "Lantern" not in line]
        assert max(map(len, closing)) < 160, f"{name} has instructions after what changes"


def test_the_embedded_model_is_told_what_to_do_last():
    requests = researched("Lantern", EMBEDDED)
    verbs = {"note": "Copy", "judge": "Give", "critique": "Name", "section": "Join"}
    for name, verb in verbs.items():
        assert requests[name].prompt.index(verb) > requests[name].prompt.rindex("Lantern")


def test_the_longest_reply_fits_the_window_beside_the_schema():
    for request in researched("Lantern", hosted(2048)).values():
        assert estimate_tokens(request.prompt_with_schema) + request.max_tokens <= 2048


class Reasoner:
    """Reasons for so many tokens before it answers."""

    def __init__(self, tokens, inline=False):
        self.tokens, self.inline, self.rooms = tokens, inline, []

    def complete(self, request):
        self.rooms.append(request.max_tokens)
        if request.max_tokens > self.tokens:
            return Reply(GOOD, "stop")
        return Reply("<think>Hm, {so}" if self.inline else "", "length")


@pytest.mark.parametrize("inline", [False, True])
def test_a_reply_that_was_all_reasoning_is_asked_again_with_more_room(inline):
    llm = Reasoner(10_000, inline)
    assert ask(llm, appetite=hosted(400_000)).paragraph == "Fine."
    assert llm.rooms == [8000, 24_000]


@pytest.mark.parametrize(("window", "calls"), [(400_000, 3), (4096, 1)])
def test_reasoning_that_never_ends_is_named_as_that(window, calls):
    llm = Reasoner(10**9)
    with pytest.raises(
        OnlyReasoning, match=r"on reasoning\. Lower roles\.writer\.reasoning_effort"
    ):
        ask(llm, appetite=hosted(window))
    assert (len(llm.rooms), max(llm.rooms) < window) == (calls, True)


def test_a_reasoning_tag_inside_the_answer_is_text():
    said = "Models end their reasoning with </think>."
    assert ask(Script(answer={"paragraph": said})).paragraph == said
