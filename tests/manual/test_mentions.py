"""What the manual names is really there."""

import re
from importlib import import_module

import pytest

from deepthink_site import cli
from tests.manual import unrun
from tests.manual.pages import PAGES, ROOT, scripts, tokens

each_page = pytest.mark.parametrize("path", PAGES.values(), ids=PAGES)


def code_in(path):
    """Each span of code and each line of a block. An indented line goes on from the one above."""
    for token in tokens(path):
        if token.type in ("code_inline", "fence", "code_block"):
            yield from re.sub(r"\\?\n +", " ", token.content).splitlines()


def anchors_of(path):
    found = list(tokens(path))
    titles = (found[n + 1].content for n, one in enumerate(found) if one.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def links_in(path):
    targets = (one.attrs.get("href") or one.attrs.get("src") for one in tokens(path))
    return [target for target in targets if target and "://" not in target]


@each_page
def test_links_lead_somewhere(path):
    for link in links_in(path):
        name, _, anchor = link.partition("#")
        target = path.parent / name if name else path
        assert target.exists(), link
        assert not anchor or anchor in anchors_of(target), link


def test_the_readme_lists_every_page():
    listed = {link.removeprefix("docs/") for link in links_in(PAGES["README.md"])}
    assert set(PAGES) - listed == {"README.md"}


@each_page
def test_commands_and_their_options_exist(path, monkeypatch, capsys):
    monkeypatch.setattr("signal.signal", lambda *_: None)
    for line in code_in(path):
        if mention := re.search(r"(?:^|\| |/bin/|\$\()deepthink( .*)", line):
            said = re.split(r"  |\)|>| \| (?!--)", mention[1])[0]
            name = "deepthink" + re.match(r"( [a-z][a-z-]*(?= |$))*", said)[0]
            monkeypatch.setattr("sys.argv", [*name.split(), "--help"])
            with pytest.raises(SystemExit):
                cli.main()
            usage = capsys.readouterr().out
            shown = re.match(r"Usage: ([a-z -]+) \[", usage)[1]
            assert shown != "deepthink" or name == "deepthink", line
            assert options_in(said) <= options_in(usage), line


def options_in(text):
    return set(re.findall(r"(?<![\w-])--[a-z-]+", text))


@each_page
def test_variables_are_ones_that_the_settings_read(path):
    source = "".join(one.read_text() for one in ROOT.glob("deepthink_site/**/*.py"))
    for name in re.findall(r"\bDEEPTHINK_[A-Z_]+", path.read_text()):
        assert f'"{name}"' in source


@each_page
def test_make_targets_benchmarks_and_files_exist(path):
    targets = re.findall(r"(?m)^([a-z-]+):", (ROOT / "Makefile").read_text())
    folders = "benchmarks|deepthink_site|deploy|domains|engine|sessions_app|static|tests"
    for line in code_in(path):
        if target := re.match(r"make ([a-z][a-z-]*)", line):
            assert target[1] in targets, line
        if module := re.search(r"-m benchmarks\.(\w+)", line):
            assert (ROOT / f"benchmarks/{module[1]}.py").exists(), line
        if re.fullmatch(rf"({folders})/[\w./-]*", line):
            assert (ROOT / line).exists(), line


@each_page
def test_commands_stand_in_sh_blocks_so_that_they_are_run(path):
    """Only a synopsis, with its [options] and no language, may start with a command."""
    for block in (one for one in tokens(path) if one.type in ("fence", "code_block")):
        assert block.info in ("", "ini", "json", "sh")
        if block.info != "sh" and not re.search(r"\[--", block.content):
            tools = "deepthink|make|pip|curl|docker|export|python|\\.venv"
            assert not re.search(rf"(?m)^({tools})\b", block.content), block.content


def test_no_command_is_excused_that_the_manual_has_dropped():
    written = {line for path in PAGES.values() for block in scripts(path) for line in block}
    assert unrun.COMMANDS - written == set()


MB = 2**20


@pytest.mark.parametrize(
    ("constant", "unit", "row"),
    [
        ("sessions_app.actions.sessions.MAX_GOAL_CHARACTERS", 1, "A goal"),
        ("engine.plans.MAX_TOPIC_CHARACTERS", 1, "A task, or"),
        ("sessions_app.actions.checkpoints.MAX_CHALLENGES", 1, "Challenges"),
        ("sessions_app.actions.reworks.MAX_EDIT_CHARACTERS", 1, "An edited report"),
        ("engine.web.bounds.MAX_DOMAINS", 1, "Sites in"),
        ("engine.web.bounds.MAX_URLS", 1, "Pages in"),
        ("sessions_app.library.files.MAX_FILE_BYTES", MB, "A file"),
        ("engine.backends.http.MAX_BYTES", MB, "A web page"),
        ("sessions_app.actions.audits.MAX_SENTENCES", 1, "A report to audit"),
        ("sessions_app.checks.MAX_CLAIM_CHARACTERS", 1, "A claim to check"),
        ("engine.plans.MAX_TASKS", 1, "Tasks"),
        ("engine.plans.MAX_THREADS", 1, "Threads"),
        ("engine.plans.MAX_ROUNDS", 1, "Rounds"),
        ("sessions_app.api.checks.MAX_ROWS", 1, "Claims to check"),
    ],
)
def test_a_limit_is_the_one_in_the_code(constant, unit, row):
    module, _, name = constant.rpartition(".")
    written = re.search(rf"(?m)^\| {row}[^|]*\| ([\d,]+)", PAGES["limits.md"].read_text())[1]
    assert int(written.replace(",", "")) * unit == getattr(import_module(module), name)
