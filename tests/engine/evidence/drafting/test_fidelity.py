import pytest

from engine.evidence.drafting.fidelity import in_source_wording, restates
from tests.fakes import passage

PAGE = "It is not possible to change the page size after entering WAL mode, even by using VACUUM."
HOST = "All processes must be on one host; WAL does not work over a network."
FILES = "There are two extra files, which makes it less appealing as a file format."
FULL = "VACUUM FULL rewrites the table. This form is much slower and takes a lock."


def worded(claim, source):
    return in_source_wording(claim, passage(source), passage(source), "WAL and VACUUM")


def test_a_reworded_claim_gives_way_to_its_source_s_sentence():
    assert worded("WAL mode cannot be changed by using VACUUM.", f"{HOST} {PAGE}") == PAGE


def test_a_claim_may_name_the_subject_that_its_sentence_points_back_to():
    named = "VACUUM FULL is much slower and takes a lock."
    assert worded(named, FULL) == named


@pytest.mark.parametrize("subject", ["This form", "Plain VACUUM"])
def test_otherwise_the_sentence_brings_the_one_before_it(subject):
    assert worded(f"{subject} is much slower and takes a lock.", FULL) == FULL


def test_a_sentence_that_does_not_name_the_subject_brings_one_that_does():
    plain = "Plain VACUUM frees rows. Extra space is not returned."
    assert worded("Extra space is not returned.", plain) == plain


def test_an_invention_has_no_source_wording():
    assert worded("Penguins dive deep.", FULL) is None


@pytest.mark.parametrize(
    "sentence",
    [
        "Also, WAL does not work over a network.",
        "It is not possible to change the page size after entering WAL mode.",
        "All processes must be on one host, and there are two extra files.",
    ],
)
def test_prose_may_shorten_and_join_claims(sentence):
    assert restates(sentence, [PAGE, HOST, FILES], "")


@pytest.mark.parametrize(
    "sentence",
    [
        "WAL mode cannot be changed after entering it, even by using VACUUM.",
        "All processes must be on one host, which makes it less appealing as a file format.",
        "WAL does not work over a network because there are two extra files.",
        "WAL does work over a network.",
    ],
)
def test_prose_may_not_bend_or_splice_them(sentence):
    assert not restates(sentence, [PAGE, HOST, FILES], "")
