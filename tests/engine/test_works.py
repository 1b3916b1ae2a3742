import pytest

from engine.evidence.named_works import check_named_works
from engine.works.mentions import mention_in_entry, mentions_in, mentions_in_name
from engine.works.values import Finding, Lookup
from tests.fakes import Script, confirmed, desk


@pytest.mark.parametrize(
    ("sentence", "names"),
    [
        (
            'Vaswani et al. (2017) introduced it in the paper "Attention Is All You Need".',
            ["“Attention Is All You Need”, Vaswani, 2017"],
        ),
        (
            "The book Designing Data-Intensive Applications by Martin Kleppmann covers it.",
            ["“Designing Data-Intensive Applications”, Kleppmann"],
        ),
        ("“Deep Learning” is a 2016 textbook.", ["“Deep Learning”, 2016"]),
        ("《算法导论》一书的ISBN为978-7-111-40701-0。", ["“算法导论”, ISBN 9787111407010"]),
        (
            "It is known (see https://doi.org/10.1016/S0140-6736(97)11096-0).",
            ["DOI 10.1016/s0140-6736(97)11096-0"],
        ),
        ("见 doi:10.1234/abc，其中有证明。", ["DOI 10.1234/abc"]),
        (
            "Lee et al. (doi:10.1234/a) dispute Wu et al. (doi:10.1234/b).",
            ["DOI 10.1234/a", "DOI 10.1234/b"],
        ),
        ("It is at doi:10.48550/arXiv.1706.03762.", ["arXiv:1706.03762"]),
        ("Clone https://github.com/django/django.git first.", ["django/django"]),
        ("httpx is available on PyPI.", ["httpx"]),
        ("MIT's 6.824 course covers Raft.", ["6.824, MIT"]),
        (
            "Stanford offers the course Machine Learning on Coursera.",
            ["“Machine Learning”, Coursera"],
        ),
    ],
)
def test_a_named_work_is_found_with_the_details_given(sentence, names):
    assert [mention.name for mention in mentions_in(sentence)] == names


@pytest.mark.parametrize(
    "sentence",
    [
        "The error says “Database Is Locked”.",
        "The paper says that “Nothing Works” in production.",
        "Smith et al. call this “Write Amplification”.",
        "The Wikipedia article “Message Queue” lists them.",
        "The npm package manager runs scripts.",
        "The Python package asyncio has a loop.",
        "Run pip install -r requirements.txt first.",
        "It is listed at github.com/topics/queue.",
        "Of course, MIT uses “Plain Text”.",
        "The order book holds 10.5 million bids.",
        "《个人信息保护法》于2021年施行。",
    ],
)
def test_what_is_no_work_is_not_looked_up(sentence):
    assert mentions_in(sentence) == []


@pytest.mark.parametrize(
    ("entry", "link", "name"),
    [
        (
            "Lin, A., & Wu, B. (2020). Queues that forget. Journal, 3(2), 1999–2010.",
            "",
            "“Queues that forget”, Lin, 2020",
        ),
        (
            "A. Lin and B. Wu, “Queues that forget,” in Proc. X, 2020.",
            "",
            "“Queues that forget”, Lin, 2020",
        ),
        (
            "Lin A, Wu B. Queues that forget. J Queue. 2020;3:1-9. doi:10.1234/x",
            "https://doi.org/10.1234/x",
            "“Queues that forget”, DOI 10.1234/x, Lin, 2020",
        ),
        ("this study", "https://doi.org/10.1234/x", "DOI 10.1234/x"),
        ("Lin, A. (2020). My thoughts on queues.", "https://blog.example/a", None),
        ("Internal memo, 2020", "", None),
    ],
)
def test_an_entry_of_a_bibliography_is_read_in_the_usual_styles(entry, link, name):
    mention = mention_in_entry(entry, link)
    assert (mention and mention.name) == name


def test_an_authority_s_name_needs_no_word_for_a_work():
    (mention,) = mentions_in_name("Ada Lin's “Queues in Practice” (2011)")
    assert mention.name == "“Queues in Practice”, Lin, 2011"
    assert mentions_in_name("the PostgreSQL documentation") == []


@pytest.mark.parametrize(
    ("lookup", "said", "verdict"),
    [
        (Lookup(Finding.FOUND, "listed"), "shows it", "confirmed"),
        (Lookup(Finding.UNCHECKED, "down"), "shows it", "confirmed"),
        (Lookup(Finding.DIFFERS, "another title"), "shows it", "disputed"),
        (Lookup(Finding.NOT_FOUND, "no such work"), "shows it", "unverified"),
        (Lookup(Finding.FOUND, "retracted", retracted=True), "shows it", "unverified"),
        (Lookup(Finding.FOUND, "retracted", retracted=True), "was retracted", "confirmed"),
    ],
)
def test_a_claim_stands_or_falls_with_the_work_that_it_names(lookup, said, verdict):
    bench = desk(Script())
    bench.catalogue["10.1234/x"] = lookup
    (claim,) = check_named_works(bench, [confirmed(f"The paper at doi:10.1234/x {said}.")])
    assert claim.assessment.verdict == verdict
    assert bool(claim.support) == (lookup.detail not in claim.assessment.reason) == claim.confirmed
