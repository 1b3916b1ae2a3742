import json

import jinja2
import pytest
from pydantic import BaseModel

from engine.appetite import hosted
from engine.errors import BadReply
from engine.language import estimate_tokens
from engine.ports import Reply
from tests.fakes import Script, asker, desk, first_draft, passage, question

GOOD = '{"paragraph": "Fine."}'


class Paragraph(BaseModel):
    paragraph: str


def ask(llm, **options):
    return asker(llm, **options)(
        "answer", Paragraph, question="Why?", claims=[], most=2, freely=True
    )


@pytest.mark.parametrize(
    "text",
    [
        f"```json\n{GOOD}\n```",
        f"<think>Maybe {{this}}?</think>{GOOD}",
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
        asker(Script())("answer", Paragraph, claims=[], most=2, freely=True)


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
    asker(spy)(
        "answer", Outer, {"items": {"maxItems": 2}}, question="", claims=[], most=1, freely=True
    )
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
