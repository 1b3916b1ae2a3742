from engine.evidence.searching.retrieval import find
from engine.rules.relevance import WordRanker
from tests.fakes import Shelf, passage
from tests.search_models import Prefers


def test_the_ranker_can_lift_a_passage_that_search_put_lower():
    texts = ["Journal mode is a mode.", "Journal files grow.", "A journal needs a local disk."]
    passages = [passage(text, start=99 * n) for n, text in enumerate(texts)]
    hits = find(Shelf(*passages), Prefers("disk"), "test", "When is journal mode unwise?", "")
    assert [hit.passage for hit in hits] == [passages[2], passages[0], passages[1]]
    assert [hit.relevance for hit in hits] == [0.9, 0.1, 0.1]
    assert hits[0].score == 1 > hits[1].score


def test_a_text_that_is_printed_twice_is_read_once():
    copies = [passage("Journal mode needs a local disk.", source=n) for n in (1, 2)]
    assert len(find(Shelf(*copies), WordRanker(), "test", "What does journal mode need?", "")) == 1
