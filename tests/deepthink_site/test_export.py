import json

import pytest

from tests.exported import OPENERS, open_pdf
from tests.samples import GOAL, ON_DISK

KEY = "sk-made-up-for-this-test"


@pytest.fixture
def finished(deepthink, docs):
    return lambda: deepthink.json(GOAL, "--docs", docs, "--auto", "--depth", "quick")


def test_an_export_goes_to_standard_output_or_to_a_file(deepthink, finished, tmp_path):
    session, path = finished(), tmp_path / "Lantern.PDF"
    assert deepthink.run("export", session["id"]).stdout == session["report"]
    assert deepthink.run("export", session["id"], "--output", path).returncode == 0
    assert open_pdf(path.read_bytes()).shows(f"{ON_DISK} [1]")


@pytest.mark.slow
def test_a_mistake_is_named_in_one_line(deepthink, finished, tmp_path):
    session = finished()["id"]
    for arguments, said in {
        ("--output", tmp_path / "a.odt"): "No format ends in .odt",
        ("--output", tmp_path / "absent" / "a.md"): "cannot be written",
        ("--version", 9): "There is no version 9",
        ("--format", "csv", "--version", 1): "Leave out --version",
    }.items():
        run = deepthink.run("export", session, *arguments)
        assert (run.returncode, run.stdout, run.stderr.count("\n")) == (2, "", 1)
        assert said in run.stderr


@pytest.mark.slow
def test_no_export_holds_a_key_that_the_model_server_echoed(
    deepthink, docs, model_server, tmp_path
):
    def refuse_critique(request):
        if request["response_format"]["json_schema"]["name"] == "critique":
            return 400, {"error": {"message": f"Not for the holder of {KEY}"}}
        return None

    deepthink.env["OPENAI_API_KEY"], model_server.intercept = KEY, refuse_critique
    run = deepthink.run(GOAL, "--docs", docs, "--auto", "--depth", "quick", "--json")
    session = json.loads(run.stdout)["id"]
    paused = deepthink.run("export", session, "--format", "json").stdout
    assert ("holder of [key]" in paused, KEY in paused) == (True, False)
    model_server.intercept = lambda request: None
    deepthink.json("--resume", session, "--auto")
    for form in ("md", "html", "docx", "pdf", "bib", "csv", "json"):
        deepthink.run("export", session, "--format", form, "--output", path := tmp_path / "export")
        text = OPENERS[form](path.read_bytes()).text if form in OPENERS else path.read_text()
        assert (ON_DISK in text, KEY in text) == (True, False)
