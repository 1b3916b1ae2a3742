"""Deepthink reads a repository's files itself, and must agree with Git."""

import random
import subprocess

import pytest

from sessions_app.library.ignore_rules import is_ignored

NAMES = ["a", "b", "a.md", "B.md", ".c", "a b", "[x]", "密"]
PARTS = [*NAMES, "*", "**", "*.md", "?", "[ab]", "[!a]*", r"\[x\]", "a*", "[[:upper:]]*", "{a,b}"]


@pytest.fixture
def git(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))

    def run(*arguments):
        command = ["git", "-C", tmp_path / "top", *arguments]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    (tmp_path / "top").mkdir()
    run("init")
    return run


def files_in(top, rng):
    files = {top.joinpath(*rng.choices(NAMES, k=rng.randint(1, 3))) for _ in range(60)}
    files -= {folder for file in files for folder in file.parents}
    for file in files:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
    return sorted(files)


def pattern(rng):
    body = "/".join(rng.choices(PARTS, k=rng.choice([1, 1, 2, 3])))
    return rng.choice(["", "", "!", "/", "#"]) + body + rng.choice(["", "", "/", " ", "\r"])


@pytest.mark.parametrize("index_version", [2, 3, 4])
def test_it_ignores_what_git_ignores(tmp_path, git, index_version):
    rng, top = random.Random(index_version), tmp_path / "top"
    files = files_in(top, rng)
    git("--literal-pathspecs", "add", *rng.sample(files, 4))
    git("--literal-pathspecs", "add", *["--intent-to-add"] * (index_version > 2), *files[:2])
    git("update-index", "--index-version", str(index_version))
    for _ in range(25):
        rules = "\n".join(pattern(rng) for _ in range(6))
        (top / ".gitignore").write_text(f"{rules}\n")
        listed = git("ls-files", "--others", "--ignored", "--exclude-standard", "-z").split("\0")
        expected = [file for file in files if str(file.relative_to(top)) in listed]
        assert [file for file in files if is_ignored(file, top)] == expected, rules


def test_a_personal_ignore_file_is_found_through_an_included_setting(tmp_path, git):
    (tmp_path / "gitconfig").write_text("[alias]\n\tx = !it's\n[include]\n\tpath = more ; why\n")
    (tmp_path / "more").write_text(f'[Core]\n\texcludesFile = "{tmp_path}/my ignores"\n')
    (tmp_path / "my ignores").write_text("*.md\n")
    assert is_ignored(tmp_path / "top/a.md", tmp_path / "top")
    assert not is_ignored(tmp_path / "top/a.txt", tmp_path / "top")


@pytest.mark.parametrize(
    "written",
    [
        "excludesFile = {folder}/my  ignores",
        "excludesFile = {folder}/\\\nmy  ignores",
        "pager = less \\\n [x]\nexcludesFile = {folder}/my  ignores",
        "# why \\\nexcludesFile = {folder}/my  ignores",
        "excludesFile = ~no-such-user/ignores\nexcludesFile = {folder}/my  ignores",
    ],
)
def test_settings_may_hold_spaces_and_run_over_lines(tmp_path, git, written):
    (tmp_path / "gitconfig").write_text(f"[core]\n{written.format(folder=tmp_path)}\n")
    (tmp_path / "my  ignores").write_text("*.md\n")
    assert is_ignored(tmp_path / "top/a.md", tmp_path / "top")


def test_three_stars_are_as_two(tmp_path, git):
    (tmp_path / "top/.gitignore").write_text("a/***/b.md\n")
    assert is_ignored(tmp_path / "top/a/x/y/b.md", tmp_path / "top")
