from engine.evidence.searching.retrieval import find
from engine.rules.relevance import WordRanker
from tests.fakes import Shelf, passage


def found(question, *passages):
    return [one.passage for one in find(Shelf(*passages), WordRanker(), "test", question, "")]


def test_it_finds_an_answer_that_the_author_filed_under_other_words():
    how_to = passage("To use journal mode, switch journal mode on.", heading="Set-up")
    limits = passage("Journal mode needs a local disk.", start=99, heading="Restrictions")
    assert found("When should I not use journal mode?", how_to, limits)[0] == limits


def test_the_right_heading_on_another_subject_does_not_win():
    other = passage("Backups need a spare disk of their own.", source=2, heading="Limitations")
    ours = passage("Journal mode needs a local disk.")
    assert found("What are the limitations of journal mode?", other, ours)[0] == ours


def test_a_text_that_is_printed_twice_is_read_once():
    copies = [passage("Journal mode needs a local disk.", source=n) for n in (1, 2)]
    assert len(found("What does journal mode need?", *copies)) == 1


def test_an_explanation_is_read_from_the_top_of_the_section_that_names_it():
    heading = "Preventing counter overflow"
    opening = passage("A counter has only 32 bits, and so it can overflow.", heading=heading)
    detail = passage("Counter overflow is logged, like any overflow.", heading=heading, start=900)
    setting = passage("This limit causes a counter overflow warning.", source=2, heading="Settings")
    question = "What causes counter overflow?"
    hits = find(Shelf(setting, detail, opening), WordRanker(), "test", question, "")
    assert {hit.passage for hit in hits[:2]} == {opening, detail}
