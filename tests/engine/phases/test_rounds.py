from dataclasses import replace

import pytest

from engine.appetite import EMBEDDED
from engine.evidence.searching.namesakes import WithoutNamesakes
from engine.phases.generate import generate
from engine.phases.identify import identify
from engine.plans import Subject
from engine.rules.verdicts import level
from engine.values import Draft, Level, Provenance, Round, Stage, Strategy
from tests.fakes import Script, confirmed, desk, first_draft, passage, question
from tests.samples import BACKUPS, ON_DISK

STORING = question("How does Lantern store messages?")
STORAGE, GAP = passage(ON_DISK), "How are Lantern backups taken?"
SO_FAR = Draft((STORAGE,), (confirmed(ON_DISK),))


def later(bench, draft, asked=STORING, **fields):
    return generate(bench, {asked: draft}, Round(**{"opens_stage": False} | fields))[asked]


def test_a_round_names_its_gaps_and_parks_what_lies_outside():
    gaps = {"gaps": [GAP, "Does Lantern use 5 disks?"], "new_questions": ["Who made Lantern?"]}
    bench = desk(Script(gaps=gaps), STORAGE)
    assert first_draft(bench, STORING).gaps == (GAP,)
    assert bench.notebook.parked == ["Who made Lantern?"]


def test_the_next_round_searches_for_those_gaps():
    llm = Script(draft={"P1": [BACKUPS]})
    after = later(desk(llm, STORAGE, passage(BACKUPS, 2)), replace(SO_FAR, gaps=(GAP,)))
    assert ([claim.text for claim in after.claims], after.gaps) == ([ON_DISK, BACKUPS], ())
    assert f"Still unanswered: {GAP}" in llm.asked("draft")[0]
    assert ON_DISK not in llm.asked("draft")[0]


def test_a_task_that_has_its_answer_spends_nothing_in_a_repeated_stage():
    llm = Script()
    assert later(desk(llm, STORAGE, passage(BACKUPS, 2)), SO_FAR) == SO_FAR
    assert llm.prompts == []


def test_a_stage_s_source_types_steer_its_queries_and_back_ends(monkeypatch):
    bench, queries = desk(Script()), []
    monkeypatch.setattr(bench.search, "search", lambda _, query, *__: queries.append(query) or [])
    later(bench, Draft(), stage=Stage.DIVERSIFY, source_types=("forums",))
    assert any(query.endswith(" forums") for query in queries)
    assert bench.search.source_types == ("forums",)


def test_a_changed_strategy_finds_what_is_worded_otherwise():
    other = passage("The journal of Lantern is persisted to disk.")
    llm = Script(reword={"queries": ["Lantern journal persisted"]}, draft={"P1": [other.text]})
    assert later(desk(llm, other), Draft()).claims == ()
    assert later(desk(llm, other), Draft(), strategy=Strategy.REWORD).claims[0].confirmed


def test_a_source_from_a_later_stage_corroborates_a_claim():
    bench = desk(
        Script(), STORAGE, passage("On disk, an append-only log stores Lantern's messages.", 2)
    )
    bench.registry.sources = {1: Provenance("one"), 2: Provenance("two")}
    asked = replace(STORING, target=Level.CORROBORATED)
    (claim,) = later(bench, SO_FAR, asked, stage=Stage.DIVERSIFY).claims
    assert level(claim.assessment) is Level.CORROBORATED


def test_one_batch_without_a_usable_reply_is_a_gap_and_the_others_count():
    llm = Script(note=lambda prompt: "?" if "days" in prompt else None)
    listed = passage(f"{ON_DISK}\n\nLantern stores messages for days.", lead="Lantern stores:")
    bench = desk(llm, listed, appetite=EMBEDDED)
    assert [claim.text for claim in first_draft(bench, STORING).claims] == [ON_DISK]
    assert "No claims were drawn from" in bench.notebook.gaps[0]


PLANET = passage("Mercury is the smallest planet. Mercury has a density of 5.4.", 1)
METAL = passage("Mercury is a chemical element.", 2)
MORE_METAL = passage("Mercury has a density of 13.5.", 2, start=99)
SINGER = passage("Mercury sang with Queen.", 3)
MERCURY = Subject(name="Mercury", distinction="the planet")


@pytest.mark.parametrize(
    ("appetite", "subject"),
    [(EMBEDDED, MERCURY), (None, MERCURY.but(namesakes=("the chemical element",)))],
)
def test_no_passage_of_a_source_about_a_namesake_is_found(appetite, subject):
    bench = desk(Script(), PLANET, METAL, MORE_METAL, appetite=appetite)
    search = WithoutNamesakes(bench.search, [subject], identify(bench, [subject], ["Density?"]))
    assert search.search("", "Mercury density", 9) == [PLANET]


@pytest.mark.parametrize(
    ("source", "sign", "set_aside"),
    [(SINGER, "sang with Queen", [3]), (SINGER, "a car", []), (PLANET, "smallest", [])],
)
def test_the_llm_sets_a_source_aside_only_by_that_source_s_own_words(source, sign, set_aside):
    llm = Script(identity={"sources": [{"key": "D1", "about": "a namesake", "sign": sign}]})
    found = identify(desk(llm, source), [MERCURY], ["Density?"])
    assert [namesake.source for namesake in found] == set_aside
