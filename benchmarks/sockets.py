"""From saving a step to its arrival at each of 200 sockets, with 20 steps saved a second."""

import asyncio
import json
import re
import time
from statistics import median, quantiles

import click
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.command import serving
from benchmarks.scratch import scratch_installation

_SOCKETS, _STEPS, _PAUSE = 200, 400, 0.05


@click.command(help=__doc__)
@click.option("--sessions", default=20, show_default=True, help="That the sockets watch.")
def main(sessions: int) -> None:
    variables = {"OPENAI_BASE_URL": "http://127.0.0.1:9/v1", "DEEPTHINK_REQUESTS_PER_SECOND": "0"}
    with scratch_installation(**variables), serving() as (_, address):
        from django.test import Client

        from sessions_app.actions.accounts import local_user
        from sessions_app.actions.sessions import new_session
        from sessions_app.queue import SERVER_QUEUE

        browser, user = Client(), local_user()
        browser.force_login(user)
        ids = [new_session(user, "Watched", SERVER_QUEUE, {}).pk for _ in range(sessions)]
        cookie = f"sessionid={browser.cookies['sessionid'].value}"
        delays = asyncio.run(_watch(address.replace("http", "ws"), cookie, ids))
    click.echo(
        f"{len(delays):,} arrivals: median {1000 * median(delays):.0f} ms, "
        f"p95 {1000 * quantiles(delays, n=20)[-1]:.0f} ms, slowest {1000 * max(delays):.0f} ms"
    )


async def _watch(address: str, cookie: str, ids: list[str]) -> list[float]:
    urls = (f"{address}/sessions/{ids[n % len(ids)]}/events/0/" for n in range(_SOCKETS))
    sockets = [await connect(u, additional_headers={"Cookie": cookie}, proxy=None) for u in urls]
    listening = asyncio.gather(*(_delays(one, _STEPS // len(ids)) for one in sockets))
    await asyncio.to_thread(_think, ids)
    return [delay for delays in await listening for delay in delays]


async def _delays(socket: ClientConnection, steps: int) -> list[float]:
    delays: list[float] = []
    async with socket:
        while len(delays) < steps:
            html = json.loads(await socket.recv())["html"]
            delays += [time.time() - float(at) for at in re.findall(r"Saved at ([\d.]+)", html)]
    return delays


def _think(ids: list[str]) -> None:
    from django.db import transaction
    from django.utils.timezone import now

    from engine.values import StepKind
    from sessions_app.actions.events import announce
    from sessions_app.models import EventKind, Job, JobState, Step

    jobs = [
        Job.objects.create(session_id=pk, kind="plan", state=JobState.DONE, queued_at=now())
        for pk in ids
    ]
    for number in range(_STEPS):
        job, text = jobs[number % len(jobs)], f"Saved at {time.time()}"
        with transaction.atomic():
            step = Step.objects.create(
                job=job, digest=str(number), kind=StepKind.REASONING, text=text, tokens=5
            )
            announce(job.session_id, EventKind.STEP, text, step=step)
        time.sleep(_PAUSE)


if __name__ == "__main__":
    main()
