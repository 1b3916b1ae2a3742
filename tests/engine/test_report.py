from dataclasses import replace
from datetime import date

import pytest
from markdown_it import MarkdownIt

from engine.appetite import EMBEDDED
from engine.deliverables.values import Piece, sentences_of
from engine.evidence.writing.gate import verbatim
from engine.phases.compose import compose, material_for
from engine.report.findings import Findings, Origin, Section
from engine.report.markdown import render
from engine.report.writing import plain
from engine.values import Assessment, Claim, Ruling, Verdict
from tests.fakes import Script, brief, confirmed, desk
from tests.samples import GOAL, ON_DISK, SPEED

DISK, FAST = confirmed(ON_DISK), confirmed(SPEED, source=2)
RUMOUR = Claim("Lantern is written in Rust.", None, Assessment(Verdict.UNVERIFIED))
ORIGINS = {1: Origin("/docs/a.pdf", date(2026, 2, 14), (0, 20)), 2: Origin("b.md", date.today())}


def section(*claims, topic="Storage?", error=""):
    stated = tuple(verbatim(claim) for claim in claims if claim.usable)
    return Section(topic, ("the manual",), 0.8, stated, claims, error)


def report(*sections, answer=(), goal="What about Lantern?", language="", **fields):
    sentences = tuple(map(verbatim, answer))
    rest = (Piece(one.topic, one.sentences) for one in sections if one.sentences)
    return render(
        Findings(goal, language, (Piece("Answer", sentences), *rest), sections, ORIGINS, **fields)
    )


def test_the_answer_comes_first_and_the_sources_last():
    text = report(section(DISK, RUMOUR), answer=[DISK], unread=(("x.pdf", "corrupt"),)).markdown
    assert [line[3:] for line in text.splitlines() if line.startswith("## ")] == [
        "Answer",
        "Doubts",
        "Storage?",
        "Disputed or unverified",
        "What could not be read or finished",
        "What was researched",
        "Sources",
    ]


def test_a_quote_keeps_its_number_throughout():
    result = report(section(DISK, FAST), answer=[FAST])
    assert [quote.text for quote in result.citations] == [SPEED, ON_DISK]
    assert result.markdown.count(f"{SPEED} [1]") == 2


def test_a_quote_over_a_page_break_names_both_pages():
    assert f"“{ON_DISK}” (p. 1-2)" in report(section(DISK), answer=[DISK]).markdown


def test_no_evidence_cites_nothing():
    result = report(section())
    assert "no evidence was found" in result.markdown
    assert result.citations == ()


def test_a_failure_is_not_reported_as_no_evidence():
    text = report(section(error="The judge broke.")).markdown
    assert "no evidence was found" not in text
    assert "The judge broke." in text


def test_a_person_s_word_stands_beside_the_verdict():
    accepted = replace(RUMOUR, ruling=Ruling.ACCEPTED, ruled_by="reviewer")
    rejected = replace(DISK, ruling=Ruling.REJECTED, ruled_by="reviewer")
    result = report(section(accepted, rejected))
    assert "**accepted by reviewer, unverified**" in result.markdown
    assert f"**Rejected by reviewer**: {ON_DISK}" in result.markdown
    assert result.citations == ()


def test_it_says_when_the_evidence_never_names_what_was_asked_about():
    text = report(section(DISK), answer=[DISK], goal="Does Lantern run on Windows?").markdown
    assert "mentions: Windows." in text


def test_a_chinese_session_gets_chinese_headings():
    assert "## 疑点" in report(section(DISK), answer=[DISK], language="zh").markdown


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script> <b unclosed",
        "![x](http://example.invalid/x.png) [1] <http://example.invalid>",
        "# page_size *2* _x_ `y` ~~z~~ &amp; a < b \\",
        "1. first",
        "- item",
    ],
)
def test_other_people_s_text_stays_text(text):
    _, inline, _ = MarkdownIt("gfm-like", {"linkify": False}).parse(plain(text))
    assert [(token.type, token.content) for token in inline.children] == [("text", text)]


def test_a_small_model_s_answer_is_set_out_under_its_questions():
    material = material_for(brief(GOAL), GOAL, "", {"Where?": [DISK], "How fast?": [FAST]})
    pieces = compose(desk(Script(), appetite=EMBEDDED), material)
    text = render(Findings(GOAL, "", tuple(pieces), (), ORIGINS)).markdown
    assert f"**Where?** {ON_DISK} [1]\n\n**How fast?** {SPEED} [2]" in text


def test_two_tasks_that_found_the_same_do_not_both_say_it():
    material = material_for(brief("Who?"), "", "", {"A?": [DISK], "B?": [confirmed(ON_DISK), FAST]})
    said = [sentence.text for sentence in sentences_of(compose(desk(Script()), material))]
    assert said == [ON_DISK, SPEED]


@pytest.mark.parametrize(("option", "is_picked"), [("Lantern", False), ("Beacon", True)])
def test_a_small_model_cannot_rest_a_pick_on_that_option_s_own_drawback(option, is_picked):
    goal, script = "Should we use Lantern or Beacon?", Script()
    claims = [confirmed("Lantern cannot keep order."), confirmed("Beacon keeps order.", source=2)]
    script.lines["pick"] = {"rests_on": ["F1"], "option": option, "text": ""}
    material = material_for(brief(goal).but(deliverable="memo"), goal, "", {"Which?": claims})
    said = sentences_of(compose(desk(script, appetite=EMBEDDED), material))
    assert any(sentence.text == f"Choose {option}." for sentence in said) is is_picked
