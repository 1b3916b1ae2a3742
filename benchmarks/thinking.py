"""What thinking buys: how often a report's answer holds the gold answer, and for how many tokens.

DATA holds hotpotqa-corpus.jsonl, with rows {"id", "title", "text"}, and hotpotqa-questions.jsonl,
with rows {"id", "question", "answers"}. Each question is one task, researched with the configured
model in one pass and then with cycles and tools. Questions that take yes or no are left out.
Each outcome is added to RESULTS at once, and a later run goes on from there.
"""

import json
import re
import time
from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any

import click

from benchmarks.scratch import scratch_installation
from engine.plans import MAX_TOPIC_CHARACTERS
from engine.text.terms import words
from engine.values import Depth

if TYPE_CHECKING:
    from sessions_app.models import Collection

Row = dict[str, Any]

_QUEUE = "benchmark"
_ARMS = {"one pass": False, "cycles and tools": True}


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("results", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--questions", default=20, show_default=True)
def main(data: Path, results: Path, questions: int) -> None:
    asked = _rows(data / "hotpotqa-questions.jsonl")
    asked = [row for row in asked if row["answers"][0] not in ("yes", "no")][:questions]
    done = {(row["id"], row["arm"]) for row in _rows(results)}
    with scratch_installation() as folder:
        from deepthink_site.supervisor.supervisor import supervised

        library = _library(data, folder / "corpus")
        with supervised(_QUEUE, "The benchmark ended.", 2) as supervisor:
            for row, arm in (
                (r, arm) for r in asked for arm in _ARMS if (r["id"], arm) not in done
            ):
                outcome = _research(row, arm, library, supervisor.check)
                click.echo(outcome, err=True)
                with results.open("a", encoding="utf-8") as file:
                    print(json.dumps(outcome), file=file)
    for arm in _ARMS:
        own = [row for row in _rows(results) if row["arm"] == arm]
        held, anywhere = (sum(row[name] for row in own) for name in ("in_answer", "in_claims"))
        read, written = (fmean(row[name] for row in own) for name in ("read", "written"))
        click.echo(
            f"{arm}: in the answer {held} of {len(own)}, in any confirmed claim {anywhere}; "
            f"{read:,.0f} tokens read and {written:,.0f} written a question"
        )


def _rows(path: Path) -> list[Row]:
    lines = path.read_text("utf-8").split("\n") if path.exists() else []
    return [json.loads(line) for line in lines if line]


def _library(data: Path, folder: Path) -> "Collection":
    from sessions_app.actions.accounts import terminal_user
    from sessions_app.actions.collections import add_folder

    folder.mkdir()
    for row in _rows(data / "hotpotqa-corpus.jsonl"):
        (folder / f"{row['id']}.md").write_text(f"# {row['title']}\n\n{row['text']}\n", "utf-8")
    return add_folder(terminal_user(None), folder)


def _research(row: Row, arm: str, library: "Collection", attend: Callable[[], bool]) -> Row:
    """As a new user each time, so that nothing is remembered from the other arm."""
    from django.contrib.auth.models import User

    from sessions_app.actions.checkpoints import Decision, decide
    from sessions_app.actions.sessions import run_automatically, start_session
    from sessions_app.models import LLMCall, Status
    from sessions_app.selectors.plans import confirmed_in

    user, started = User.objects.create(username=f"{row['id']} {arm}"), time.monotonic()
    options = {
        "thinking": {"enabled": _ARMS[arm], "max_branches": 0},
        "council_auto_trigger": False,
    }
    session = start_session(
        user, row["question"], [library], _QUEUE, depth=Depth.BALANCED, options=options
    )

    def wait_until(status: Status) -> None:
        while session.status != status:
            if session.is_stopped or not attend():
                raise click.ClickException(f"{row['id']}: {session.error}")
            time.sleep(0.2)
            session.refresh_from_db()

    wait_until(Status.WAITING)
    decide(
        session.checkpoints.get(), user, Decision(topics=(row["question"][:MAX_TOPIC_CHARACTERS],))
    )
    run_automatically(session.pk, user)
    wait_until(Status.COMPLETED)
    calls = LLMCall.objects.filter(job__session=session).exclude(job__kind="plan")
    answer = re.sub(r"\[\d+\]", "", session.report.split("\n## ")[1])
    return {
        "id": row["id"],
        "arm": arm,
        "in_answer": _holds(answer, row["answers"]),
        "in_claims": _holds(
            " ".join(claim.text for claim in confirmed_in(session)), row["answers"]
        ),
        "read": sum(call.prompt_tokens for call in calls),
        "written": sum(call.completion_tokens for call in calls),
        "cycles": session.tasks.get().cycles.count(),
        "seconds": round(time.monotonic() - started),
    }


def _holds(text: str, answers: list[str]) -> bool:
    return any(f" {' '.join(words(answer))} " in f" {' '.join(words(text))} " for answer in answers)


if __name__ == "__main__":
    main()
