import pytest

from engine.evidence.verifying.named_works import check_named_works
from engine.works.comparing import compare
from engine.works.entries import mention_in_entry
from engine.works.mentions import mentions_in
from engine.works.values import Finding, Listing, Lookup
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
        ("DOI为10.1234/abc的论文", ["DOI 10.1234/abc"]),
        ("论文的DOI是**10.1234/abc**。", ["DOI 10.1234/abc"]),
        ("Wu et al. (2019) built on the paper “Queues”.", ["“Queues”"]),
        ("Queues (arXiv:1706.03762) were later adopted by Acme Translate.", ["arXiv:1706.03762"]),
        ("The 2017 paper “Queues” by Acme Research shows it.", ["“Queues”, 2017"]),
        ("The book “Queues” by Ada B. Lin Jr. shows it.", ["“Queues”"]),
        ("The book “Queues” was translated by Ada Lin.", ["“Queues”"]),
        ("微软的He等人在论文《Deep Queues》中提出。", ["“Deep Queues”, He"]),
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
        "A Python package contains modules, and running npm install creates a lockfile.",
        "The malicious PyPI package colourama was removed.",
        "A Harvard study found that a course of antibiotics is “Often Unnecessary”.",
        "According to Smith et al., “The results were not significant”.",
        "The article “Why We Left Go” describes it.",
        "The paper Language Models are Few-Shot Learners introduced it.",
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
    (mention,) = mentions_in("Ada Lin's “Queues in Practice” (2011)", is_name=True)
    assert mention.name == "“Queues in Practice”, Lin, 2011"
    assert mentions_in("the PostgreSQL documentation", is_name=True) == []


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


@pytest.mark.parametrize(
    ("entry", "listed", "finding"),
    [
        (
            "Lin A, Wu B (2015) Deep queues. Nature 521:436–444. doi:10.1234/x",
            "Deep queues",
            "found",
        ),
        ("Lin, A. & Wu, B. Nature 521, 436–444 (2015). doi:10.1234/x", "Deep queues", "found"),
        ("Lin, A. & Wu, B. Deep queues. Nature 521, 436–444 (2015).", "Deep queues", "found"),
        (
            "Lin A, Wu B, et al. Deep queues[C]//Proceedings of X. 2015: 770-778.",
            "Deep queues",
            "found",
        ),
        ("Ada Lin, Bo Wu, and Cy Ng. 2015. Deep queues. In Proc. X.", "Deep queues", "found"),
        ("Lin, A. (2015). U.S. queues vs. logs. J Econ.", "U.S. queues vs. logs", "found"),
        ("Lin A. Do queues forget? A review. J Econ. 2015.", "Do queues forget? A review", "found"),
        ('Lin, A. (2015). The "part-time" queue. J Econ.', "The part-time queue", "found"),
        ("Lin, A. (2015). Deep queues for cats. doi:10.1234/x", "Deep queues", "differs"),
        (
            "Lin, A. (2015). Attention is not all you need.",
            "Attention is all you need",
            "not_found",
        ),
    ],
)
def test_an_entry_is_held_against_its_listing_whatever_its_style(entry, listed, finding):
    listing = Listing(listed, authors=("Ada Lin", "Bo Wu"), years=(2015,))
    assert compare(mention_in_entry(entry, ""), [listing], "Crossref").finding == finding


@pytest.mark.parametrize(
    "said", ["isn't actively maintained", "was actively maintained until 2022", "已不再积极维护"]
)
def test_saying_that_a_repository_is_given_up_is_not_calling_it_active(said):
    assert not mentions_in(f"github.com/acme/queue {said}.")[0].called_active
