import json

import pytest
from click.testing import CliRunner

from deepthink_site.cli.commands import site
from domains.catalog import BUILTIN
from engine.errors import BadInput


@pytest.fixture
def domain(db, monkeypatch):
    """The command, in this process."""
    monkeypatch.setattr(site, "boot", lambda: None)

    def run(*arguments):
        result = CliRunner().invoke(site.domains, map(str, arguments), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return run


def test_an_exported_domain_is_imported_under_a_new_name_and_listed(domain, tmp_path):
    funds = json.loads(domain("export", "investment")) | {"name": "funds", "title": "基金"}
    (tmp_path / "funds.json").write_text(json.dumps(funds, ensure_ascii=False), "utf-16")
    domain("import", tmp_path / "funds.json")
    titles = dict(line.split(maxsplit=1) for line in domain("list").splitlines())
    assert (titles.keys(), titles["funds"]) == ({*BUILTIN, "funds"}, "基金")
    assert json.loads(domain("export", "funds")) == funds


@pytest.mark.parametrize(
    ("text", "message"),
    [("{oops", "JSON"), ('{"name": "tea", "title": "Tea"}', "experts: Field required")],
)
def test_a_bad_file_is_refused_by_name(domain, tmp_path, text, message):
    (tmp_path / "tea.json").write_text(text)
    with pytest.raises(BadInput, match=rf"tea\.json.*{message}"):
        domain("import", tmp_path / "tea.json")
    assert len(domain("list").splitlines()) == len(BUILTIN)


def test_an_unknown_domain_is_answered_with_the_known_ones(domain):
    with pytest.raises(BadInput, match=r"Choose from: .*tech-eval"):
        domain("export", "tea")
