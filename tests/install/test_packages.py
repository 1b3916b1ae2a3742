"""Each way of installing gives a whole product, with nothing taken from this checkout."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile

import httpx
import pytest

from tests.browsing import ask, bearer, become_admin, post, settled
from tests.processes import Installation
from tests.samples import GOAL, ON_DISK

pytestmark = pytest.mark.install

EXPORTS = {
    "report.html": b"<style>",
    "report.docx": b"word/document.xml",
    "report.pdf": b"%PDF",
    "references.bib": b"@misc",
    "claims.csv": ON_DISK.encode(),
}


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


def pip(environment, *arguments):
    return output_of(environment / "bin/python", "-m", "pip", *arguments, cwd=environment)


@pytest.fixture(scope="module")
def wheel(checkout, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    output_of(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, checkout)
    return next(folder.iterdir())


@pytest.fixture(scope="module")
def from_wheel(wheel, checkout, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    output_of(sys.executable, "-m", "venv", folder)
    pip(folder, "install", "--constraint", checkout / "constraints.txt", wheel)
    return folder


@pytest.fixture(scope="module")
def from_git(from_wheel, checkout, tmp_path_factory):
    """It starts with the other's dependencies, which take a minute to install."""
    folder = tmp_path_factory.mktemp("git") / "environment"
    shutil.copytree(from_wheel, folder, symlinks=True, copy_function=os.link)
    pip(folder, "uninstall", "--yes", "deepthink")
    pip(folder, "install", f"git+{checkout.as_uri()}")
    return folder


@pytest.fixture
def installed(deepthink, tmp_path, monkeypatch):
    """The command of a new environment, in an empty folder and with no state yet."""
    (tmp_path / "empty").mkdir()
    monkeypatch.chdir(tmp_path / "empty")
    new = Installation(tmp_path / "new-home", DATABASE_URL="")
    new.env = deepthink.env | {"DEEPTHINK_HOME": str(new.home), "DATABASE_URL": "", "REDIS_URL": ""}

    def of(environment):
        new.command = str(environment / "bin/deepthink")
        return new

    yield of
    new.close()


@pytest.mark.parametrize("way", ["from_wheel", "from_git"])
def test_it_researches_serves_and_exports(way, request, installed, docs):
    environment = request.getfixturevalue(way)
    deepthink = installed(environment)
    session = deepthink.json(GOAL, "--docs", docs, "--auto", "--depth", "quick")
    assert ON_DISK in session["report"]

    deepthink.env["DEEPTHINK_REQUESTS_PER_SECOND"] = "0"
    _, address, link = deepthink.serve()
    with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
        become_admin(client, link)
        page = f"/sessions/{session['id']}/"
        for path in (page, "/admin/", "/api/v1/docs"):
            assets = re.findall(r'(?:href|src)="(/static/[^"]+)', client.get(path).text)
            assert any(asset.endswith(".css") for asset in assets), path
            assert {client.get(asset).status_code for asset in assets} == {200}, path
        assert "资料库" in client.get("/", headers={"Accept-Language": "zh-CN"}).text
        for name, sign in EXPORTS.items():
            assert sign in client.get(f"{page}files/{name}").content, name

        uploaded, example = ask(client), post(client, "/example/", {}, "/").headers["Location"]

        client.base_url, client.headers = f"{address}/api/v1/", bearer(deepthink)
        assert ON_DISK in settled(client, uploaded.split("/")[-2])["report"]
        from_the_manual = settled(client, example.split("/")[-2])
    assert (from_the_manual["status"], from_the_manual["unread"]) == ("completed", [])
    assert from_the_manual["sources"][0]["location"].startswith(str(environment))


def test_the_wheel_has_every_file_of_the_product_and_the_licences(wheel, checkout):
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
        metadata = archive.read(next(n for n in names if n.endswith("/METADATA"))).decode()

    def files(*folders):
        return output_of("git", "ls-files", *folders, cwd=checkout).splitlines()

    expected = files("deepthink_site", "domains", "engine", "sessions_app")
    expected += [f"deepthink_site/{name}" for name in files("docs", "static", "templates")]
    assert {name for name in names if ".dist-info/" not in name} == set(expected)
    assert "License-Expression: MIT\n" in metadata
    licences = {name.rpartition("/")[2] for name in names if ".dist-info/licenses/" in name}
    assert licences == {"LICENSE", "htmx.LICENSE"}


def test_without_extras_it_has_no_torch_and_takes_under_550_mb(from_wheel):
    listed = json.loads(pip(from_wheel, "list", "--format", "json"))
    assert not [one for one in listed if re.match("torch|nvidia|cuda|transformers", one["name"])]
    megabytes = int(output_of("du", "-sm", from_wheel).split()[0])
    print(f"{len(listed)} packages in {megabytes} MB")
    assert megabytes < 550


def test_asking_for_the_embedded_model_names_the_extra(from_wheel, installed, docs):
    deepthink = installed(from_wheel)
    del deepthink.env["OPENAI_BASE_URL"]
    refused = deepthink.run(GOAL, "--docs", docs)
    assert refused.returncode == 2
    assert "need the 'local' extra" in " ".join(refused.stderr.split())


def test_the_command_that_a_refusal_gives_finds_the_extra(from_wheel, installed):
    command = installed(from_wheel).run("mcp").stderr.partition("extra: ")[2]
    report = output_of(*shlex.split(command), "--dry-run", "--quiet", "--report", "-")
    added = [one["metadata"]["name"] for one in json.loads(report)["install"]]
    assert "mcp" in added
    assert "deepthink" not in added


def test_make_run_installs_the_pinned_releases_and_researches(checkout, deepthink, docs):
    def make(*arguments, env):
        command = ["make", f"PYTHON={sys.executable}", "EXTRAS=", "--no-print-directory"]
        return output_of(*command, *arguments, cwd=checkout, env=env)

    make("install", env=os.environ | {"PIP_NO_COMPILE": "0"})  # pip reads 0 as "do not compile"
    unpinned = ("--exclude-editable", "--exclude", "tokenizers")  # the Makefile says why
    frozen = output_of(checkout / ".venv/bin/pip", "freeze", *unpinned)
    assert pins(frozen) <= pins((checkout / "constraints.txt").read_text())

    fresh = {"DEEPTHINK_HOME": str(docs.with_name("new")), "DATABASE_URL": "", "REDIS_URL": ""}
    assert ON_DISK in make("run", f"GOAL={GOAL}", f"DOCS={docs}", env=deepthink.env | fresh)


def pins(text):
    return {re.sub("[-_.]", "-", line.lower()) for line in text.splitlines()}
