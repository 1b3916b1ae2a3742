"""The JSON that commands take, as people save it."""

import json
from contextlib import nullcontext

import pytest

from deepthink_site.cli import checking
from deepthink_site.cli.deciding import read_edits
from engine.errors import BadInput
from engine.evidence.judges.llm import LLMJudge
from sessions_app.models import Checkpoint
from tests.fakes import Script, asker

CLAIM = "The café’s sales grew 12%."
ROW = {"id": 1, "claim": CLAIM, "evidence": [{"id": "a", "text": CLAIM}]}
LINE = json.dumps(ROW, ensure_ascii=False)


@pytest.fixture
def check(db, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(checking, "running_judge", lambda: nullcontext(LLMJudge(asker(Script()))))

    def quotes(data):
        (tmp_path / "rows.jsonl").write_bytes(data)
        with (tmp_path / "rows.jsonl").open("rb") as file:
            assert checking.check(file) == 0
        return [json.loads(line)["quote"] for line in capsys.readouterr().out.splitlines()]

    return quotes


@pytest.mark.parametrize(
    "data",
    [
        f"{LINE}\r\n\r\n{LINE}".encode("utf-16"),
        f"{LINE}\r{LINE}\r".encode(),
        f"{LINE}\n".encode("utf-8-sig") * 2,
    ],
    ids=["PowerShell", "carriage returns", "joined"],
)
def test_rows_are_read_however_they_were_saved(check, data):
    assert check(data) == [CLAIM, CLAIM]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (f"{LINE}\n".encode() + LINE.encode("cp1252"), "line 2 is not UTF-8"),
        (json.dumps([ROW, ROW]).encode(), "one object to a line"),
        (json.dumps(ROW, indent=2).encode(), "one object to a line"),
    ],
    ids=["stray byte", "list", "indented"],
)
def test_other_rows_are_refused_in_one_message(check, data, cause):
    with pytest.raises(BadInput, match=cause):
        check(data)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'{"tasks":\n[{"topic": "Caf\xe9?"}]}', "line 2 is not UTF-8"),
        (b'{"tasks":\n[{"topic": "Why?"},]}', "is not JSON: .* on line 2"),
        (b'{"tasks": [{}]}', "tasks.0.topic: Field required"),
    ],
)
def test_an_edit_that_cannot_be_read_names_its_file_and_the_place(tmp_path, data, cause):
    (tmp_path / "plan.json").write_bytes(data)
    with pytest.raises(BadInput, match=f"plan.json.*{cause}"):
        read_edits(tmp_path / "plan.json", Checkpoint(kind="plan"))
