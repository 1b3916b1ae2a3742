from tests.samples import GOAL, ON_DISK


def test_doctor_says_what_works_and_how_to_fix_the_rest(deepthink, site, model_server):
    deepthink.env |= {"DEEPTHINK_SEARCH": "searxng", "DEEPTHINK_SEARXNG_URL": f"{site.url}/search"}
    site.add("/search", {"results": [{"url": site.url}]})
    assert [check["health"] for check in deepthink.json("doctor")] == ["works"] * 3
    site.add("/search", "", status=403)
    model_server.intercept = lambda _: (401, {"error": {"message": "no"}})
    finished = deepthink.run("doctor")
    assert finished.returncode == 1
    search, model, judge = finished.stdout.splitlines()
    assert "search.formats" in search
    assert "OPENAI_API_KEY" in model
    assert judge.startswith("fails")


def test_the_terminal_researches_documents_and_the_web_together(deepthink, site, docs):
    deepthink.env |= {
        "DEEPTHINK_SEARCH": "searxng",
        "DEEPTHINK_SEARXNG_URL": site.url,
        "DEEPTHINK_FETCH_ALLOW": "127.0.0.1",
    }
    page = site.add("/a", f"<p>{ON_DISK} Lantern stores old messages on tape.</p>")
    site.add("/search", {"results": [{"url": page}]})
    finished = deepthink.run(GOAL, "--docs", docs, "--web", "--auto", "--depth", "quick")
    assert "go to outside search services" in finished.stderr
    assert page in finished.stdout
    assert str(docs) in finished.stdout
