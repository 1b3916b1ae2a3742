import json
import re
import shlex
import subprocess
from pathlib import Path

import pytest

from deepthink_site.cli.commands import reports, sessions
from deepthink_site.cli.commands.research import research
from deepthink_site.skill.installing import install, uninstall
from deepthink_site.skill.pages import pages
from domains import catalog
from domains.models import Domain
from engine.errors import BadInput
from tests.fakes import careful_reader
from tests.samples import BACKUPS, GOAL, ON_DISK, RETENTION, SPEED


@pytest.fixture
def skill(db, tmp_path):
    install(tmp_path)
    return tmp_path / "thinking-engine"


def test_it_links_one_reference_for_each_built_in_domain(skill):
    manual = (skill / "SKILL.md").read_text()
    assert manual.startswith("---\nname: thinking-engine\ndescription: ")
    linked = {skill / path for path in re.findall(r"\]\((references/.*?)\)", manual)}
    assert linked == set((skill / "references").iterdir())
    assert {path.stem for path in linked} == set(catalog.BUILTIN)


def test_a_reference_holds_its_domains_data(skill):
    for domain in map(catalog.builtin, catalog.BUILTIN):
        reference = (skill / "references" / f"{domain.name}.md").read_text()
        expected = [
            f"--domain {domain.name}",
            *domain.keywords,
            *domain.anti_patterns,
            *(authority.name for authority in domain.authorities),
            *(rule.text for rule in domain.rules),
            *(expert.outlook for expert in domain.experts),
            *domain.skills,
        ]
        assert [part for part in expected if part not in reference] == []


def test_installing_again_takes_up_an_admins_edit(skill):
    Domain.objects.filter(name="investment").update(title="Funds")
    install(skill.parent)
    assert (skill / "references/investment.md").read_text().startswith("# Funds\n")


def test_it_never_overwrites_an_edited_file(skill):
    (skill / "SKILL.md").write_text(edited := (skill / "SKILL.md").read_text() + "Be brief.\n")
    with pytest.raises(BadInput, match=r"SKILL\.md is not as Deepthink wrote it"):
        install(skill.parent)
    assert (skill / "SKILL.md").read_text() == edited


def test_uninstalling_keeps_what_the_user_added_copied_or_edited(skill, capsys):
    (skill / "notes.md").write_text("Mine.")
    (skill / "copy.md").write_bytes((skill / "SKILL.md").read_bytes())
    edited = skill / "references/learning.md"
    edited.write_text("Prefer videos.\n" + edited.read_text())
    uninstall(skill.parent)
    assert {path.name for path in skill.rglob("*.md")} == {"notes.md", "copy.md", "learning.md"}
    assert "copy.md, notes.md, references/learning.md" in capsys.readouterr().err


def test_uninstalling_leaves_no_folder_and_may_be_repeated(skill, capsys):
    assert (uninstall(skill.parent), skill.exists()) == (0, False)
    assert uninstall(skill.parent) == 0
    assert "The skill is not in" in capsys.readouterr().err


def test_a_folder_that_cannot_be_made_is_refused(skill):
    with pytest.raises(BadInput, match="Try another --folder"):
        install(skill / "SKILL.md")


def test_a_path_with_a_space_is_quoted(db):
    assert "\n'/my tools/deepthink' --resume ID\n" in pages(Path("/my tools/deepthink"))["SKILL.md"]


def test_every_option_that_it_names_exists(skill):
    commands = (research, *sessions.COMMANDS, *reports.COMMANDS)
    known = {option for command in commands for one in command.params for option in one.opts}
    assert set(re.findall(r"--[a-z][a-z-]+", (skill / "SKILL.md").read_text())) <= known


class Reader:
    """Runs SKILL.md's own lines in a shell, with their capitals filled in."""

    def __init__(self, manual, env):
        blocks = "".join(re.findall(r"```sh\n(.*?)```", manual, re.DOTALL))
        self.lines = re.findall(r"^[^#\n]+", blocks, re.MULTILINE)
        self.untried, self.env, self.known = set(self.lines), env, {}

    def run(self, part, **blanks):
        (line,) = (line for line in self.lines if part in line)
        self.untried.discard(line)
        blanks = self.known | blanks
        pattern = rf"(?<= )'?({'|'.join(blanks)})'?(?= |$)"
        filled = re.sub(pattern, lambda found: shlex.quote(str(blanks[found[1]])), line)
        command = ["sh", "-c", filled]
        run = subprocess.run(
            command, env=self.env, input="", capture_output=True, text=True, timeout=120
        )
        assert run.returncode == 0, run.stderr
        return run


def checkpoints(run, kind):
    """Their numbers, from a run that ended waiting."""
    assert run.stdout == ""
    return re.findall(rf"^Checkpoint (\d+): the {kind}$", run.stderr, re.MULTILINE)


@pytest.mark.slow
def test_every_command_in_the_manual_works_and_uninstalling_keeps_the_session(
    deepthink, docs, model_server, tmp_path
):
    script, file = model_server.script, tmp_path / "input.md"
    unclear = [{"question": "Which version?", "assumption": "The latest."}]
    script.lines["scope"] = careful_reader("scope", "", {}) | {"unclear": unclear}
    deepthink.env["CLAUDE_CONFIG_DIR"] = str(tmp_path / "claude")
    assert deepthink.run("skill", "install").returncode == 0
    skill = tmp_path / "claude/skills/thinking-engine"
    reader = Reader((skill / "SKILL.md").read_text(), deepthink.env)

    started = reader.run("'GOAL'", GOAL=GOAL, PATH=docs)
    name = reader.known["ID"] = re.search(r"^Session (\S+)", started.stderr, re.MULTILINE)[1]
    (plan,) = checkpoints(started, "plan")
    assert f"Checkpoint {plan}: the plan" in reader.run("--status").stderr
    reader.run("--answer", CHECKPOINT=plan, N=1, TEXT="Version 2")
    (plan,) = checkpoints(reader.run("--resume"), "plan")
    reader.run("--revise", CHECKPOINT=plan, TEXT="Don't cover $PRICE")
    (plan,) = checkpoints(reader.run("--resume"), "plan")
    assert all(said in script.asked("brief")[-1] for said in ("Version 2", "Don't cover $PRICE"))
    reader.run("--accept", CHECKPOINT=plan)

    first, second = checkpoints(reader.run("--resume"), "critique")
    reader.run("--challenge", CHECKPOINT=first, TEXT="Are backups a snapshot?")
    reader.run("--council", CHECKPOINT=second)
    waiting = reader.run("--resume")
    assert script.asked("moderator")
    shown = re.split(r"^Checkpoint (\d+): the verification$", waiting.stderr, flags=re.MULTILINE)
    for checkpoint, text in zip(shown[1::2], shown[2::2], strict=True):
        found = re.search(rf"claim (\d+), confirmed: {RETENTION}", text)
        claim = found[1] if found else None
        reader.run("--reject" if claim else "--accept", CHECKPOINT=checkpoint, CLAIM=claim)

    report = reader.run("--resume").stdout
    assert f"{BACKUPS} [" in report
    assert f"**Rejected by local**: {RETENTION}" in report
    assert reader.run(" report ID").stdout == report
    assert SPEED in reader.run(" ask ID", QUESTION="How fast does Lantern deliver messages?").stdout
    assert "version 2" in reader.run(" revise ID", INSTRUCTION="one page for a CTO").stderr

    file.write_text(f"{ON_DISK} ([manual](lantern/storage.md))")
    assert f"**Confirmed**: {ON_DISK}" in reader.run(" audit FILE", FILE=file).stdout
    file.write_text(json.dumps({"id": 1, "claim": ON_DISK, "evidence": [{"text": ON_DISK}]}))
    assert json.loads(reader.run(" check FILE", FILE=file).stdout)["verdict"] == "confirmed"
    assert "works" in reader.run(" doctor").stdout

    assert (deepthink.run("skill", "uninstall").returncode, skill.exists()) == (0, False)
    assert name in reader.run("--list").stdout
    assert (deepthink.home / "sessions" / name / "report.md").exists()
    assert reader.untried == set()
