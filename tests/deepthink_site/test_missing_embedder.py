import pytest

from tests.samples import GOAL
from tests.search_models import HEART, HEART_QUESTION

pytestmark = pytest.mark.slow

QUICK = ("--auto", "--depth", "quick")


@pytest.fixture
def refused(deepthink, model_server):
    deepthink.env |= {"DEEPTHINK_EMBEDDER": "server:concepts", "DEEPTHINK_RERANKER": "none"}
    model_server.intercept = lambda request: "input" in request and (404, "No such model.")
    return deepthink


def test_a_report_from_the_web_says_that_search_went_by_words(refused, site):
    site.add("/search", {"results": [{"url": site.add("/a", f"<p>{HEART}</p>")}]})
    refused.env |= {
        "DEEPTHINK_SEARCH": "searxng",
        "DEEPTHINK_SEARXNG_URL": site.url,
        "DEEPTHINK_FETCH_ALLOW": "127.0.0.1",
    }
    assert "went by words alone" in refused.json(HEART_QUESTION, *QUICK)["report"]


def test_an_earlier_run_s_failure_is_not_reported_again(refused, docs, model_server):
    assert "Search goes by words" in refused.run("search", "disk", "--docs", docs).stderr
    model_server.intercept = lambda _: None
    assert "went by words alone" not in refused.json(GOAL, "--docs", docs, *QUICK)["report"]
