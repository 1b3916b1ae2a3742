import pytest

from engine.web.metasearch import Metasearch
from engine.web.values import Result
from engine.works import courses
from engine.works.catalogue import Registries
from engine.works.courses import Courses
from engine.works.mentions import mentions_in
from sessions_app.web.services import REGISTRIES
from tests.service_replies import entry, feed, work
from tests.web_fakes import Engine, Memory, OpenTurnstile, on_loopback, reader
from tests.web_server import reply

DOI = "/works/10.1234%2Fx"
PAPER = {
    "DOI": "10.1234/x",
    "title": ["Queues That <i>Never</i> Forget"],
    "author": [{"given": "Ada", "family": "Müller"}],
    "issued": {"date-parts": [[2020]]},
}
BOOK = {"title": "Queues in Practice", "author_name": ["Ada Lin"], "publish_year": [2011, 2019]}


@pytest.fixture
def look_up(site):
    site.add(DOI, {"message": PAPER})
    site.add("/works", {"message": {"items": [PAPER]}, "results": []})
    site.add("/api/query", lambda r: reply(feed(*[entry()] * ("2601.00001" in str(r.params)))))
    site.add(
        "/search.json", lambda r: reply({"docs": [BOOK] * ("9781449373320" not in str(r.params))})
    )
    site.add("/repos/acme/queue", {"full_name": "acme/queue", "archived": True})
    site.add("/repos/acme/old", "", status=301, Location="/repos/acme/queue")
    site.add("/pypi/lantern/json", {"info": {"name": "lantern"}})
    site.add("/@acme%2Fqueue/latest", {"version": "1.0.0"})

    def ask(sentence, kinds=REGISTRIES, engines=()):
        turnstile, cache = OpenTurnstile(), Memory()
        found = Courses(Metasearch(engines, turnstile, cache), reader())
        listers = [on_loopback(kind, site) for kind in kinds]
        (mention,) = mentions_in(sentence)
        return Registries(listers, found, turnstile, cache).look_up(mention)

    return ask


CASES = [
    (
        "Muller et al. (2021) wrote the paper “Queues that never forget” (doi:10.1234/x).",
        "found",
        "",
    ),
    ("The paper “Caches That Always Forget” has DOI 10.1234/x.", "differs", "Queues That Never"),
    ("Wu et al. show this (doi:10.1234/x).", "differs", "Ada Müller"),
    ("It was shown in a 2012 paper (doi:10.1234/x).", "differs", "2020"),
    ("It is shown in doi:10.1234/invented.", "not_found", "Crossref"),
    ("The paper “Queues That Never Forget” shows it.", "found", "Crossref"),
    ("The paper “Queues That Mostly Remember” shows it.", "not_found", "OpenAlex"),
    ("Lin et al. show it in arXiv:2601.00001.", "found", "arXiv"),
    ("The paper “Attention to Queues” (arXiv:2601.00001) shows it.", "differs", "Storage"),
    ("See arXiv:2601.99999.", "not_found", "arXiv"),
    ("The book “Queues in Practice” by Ada Lin (2019) has ISBN 978-0-262-03384-8.", "found", ""),
    ("The book “Queues in Practice” by Bo Wu has ISBN 0-262-03384-4.", "differs", "Ada Lin"),
    ("Its ISBN is 9781449373320.", "not_found", "Open Library"),
    ("The code is at github.com/acme/queue.", "found", "archived"),
    ("github.com/acme/queue is actively maintained.", "differs", "archived"),
    ("The code is at github.com/acme/old.", "differs", "new name acme/queue"),
    ("The code is at github.com/acme/invented.", "not_found", "GitHub"),
    ("Run pip install lantern to get it.", "found", "PyPI"),
    ("Run pip install lantern==9.9.9 to get it.", "differs", "9.9.9"),
    ("The PyPI package lantern-pro adds it.", "not_found", "PyPI"),
    ("The npm package @acme/queue adds it.", "found", "npm"),
    ("The npm package lantern-js adds it.", "not_found", "npm"),
]


@pytest.mark.parametrize(("sentence", "finding", "detail"), CASES)
def test_a_named_work_is_found_found_with_other_details_or_not_found(
    look_up, sentence, finding, detail
):
    lookup = look_up(sentence)
    assert (lookup.finding, detail in lookup.detail) == (finding, True), lookup.detail
    assert lookup.undermines == (finding != "found" and "new name" not in detail)


@pytest.mark.parametrize(
    "failure", [reply("", 503), reply("", 429), reply("", 403), reply("<p>Hi")]
)
@pytest.mark.parametrize("sentence", [case[0] for case in CASES if case[1] == "not_found"])
def test_a_registry_that_fails_could_not_check(look_up, site, sentence, failure):
    site.pages, site.otherwise = {}, failure
    lookup = look_up(sentence)
    assert (lookup.finding, lookup.undermines) == ("unchecked", False)


def test_a_registry_that_is_left_out_could_not_check(look_up):
    lookup = look_up("It is shown in doi:10.1234/invented.", REGISTRIES[1:])
    assert (lookup.finding, lookup.detail) == ("unchecked", "DEEPTHINK_SEARCH leaves out crossref")


def test_a_doi_of_another_agency_is_not_called_invented(look_up, site):
    site.add("/works/10.5281%2Fdata/agency", {"message": {"agency": {"label": "DataCite"}}})
    assert look_up("The data are at doi:10.5281/data.").finding == "unchecked"
    site.add("/works/doi:10.5281/data", work())
    assert look_up("The data are at doi:10.5281/data.").finding == "found"


@pytest.mark.parametrize(
    ("path", "body", "retracted"),
    [
        (DOI, {"message": PAPER | {"updated-by": [{"type": "retraction"}]}}, True),
        (DOI, {"message": PAPER | {"updated-by": [{"type": "correction"}]}}, False),
        ("/works/doi:10.1234/x", work(is_retracted=True), True),
    ],
)
def test_either_registry_may_know_of_a_retraction(look_up, site, path, body, retracted):
    site.add(path, body)
    lookup = look_up("It is shown in doi:10.1234/x.")
    assert (lookup.finding, lookup.retracted, lookup.undermines) == ("found", retracted, retracted)


def test_a_wrong_isbn_needs_no_registry(look_up, site):
    assert look_up("Its ISBN is 978-0-262-03384-9.").finding == "not_found"
    assert site.asked == []


@pytest.mark.parametrize(
    ("sentence", "finding"),
    [
        ("Acme Academy offers the course “Queues and Logs”.", "found"),
        ("Acme Academy's CS 144 course is “Queues and Logs”.", "found"),
        ("Acme Academy's CS 144 course is “Deep Cookery”.", "differs"),
        ("Acme Academy offers the course “Deep Cookery”.", "not_found"),
        ("There is a course called “Queues and Logs”.", "unchecked"),
    ],
)
def test_a_course_is_looked_for_on_its_institution_s_own_page(
    look_up, site, monkeypatch, sentence, finding
):
    monkeypatch.setitem(courses._SITES, "127.0.0.1", ["Acme Academy"])
    own = site.add("/cs144", "<title>CS144: Queues &amp; Logs</title><p>It meets on Mondays.</p>")
    engine = Engine("web", [Result("https://blog.example/", "Deep Cookery"), Result(own)])
    assert look_up(sentence, engines=[engine]).finding == finding
    assert look_up(sentence).finding == "unchecked"
