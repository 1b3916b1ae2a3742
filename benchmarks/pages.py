"""How long a large session's page takes to render, as the median of five requests after a first.

The session has 15 tasks, 500 claims with a quote each, and 5,000 steps.
"""

import time
from statistics import median

import click

from benchmarks.scratch import scratch_installation


@click.command(help=__doc__)
def main() -> None:
    # No model is called. The address only spares the check for the embedded one's packages.
    with scratch_installation(OPENAI_BASE_URL="http://127.0.0.1:9/v1"):
        from django.db import connection
        from django.test import Client
        from django.test.utils import CaptureQueriesContext

        from benchmarks.large_session import STATES, large_session
        from sessions_app.actions.accounts import local_user

        client = Client(SERVER_NAME="127.0.0.1")
        client.force_login(local_user())
        for state in STATES:
            address = large_session(local_user(), state).get_absolute_url()
            times = []
            for _ in range(6):
                with CaptureQueriesContext(connection) as queries:
                    started = time.perf_counter()
                    page = client.get(address)
                    times.append(1000 * (time.perf_counter() - started))
                assert page.status_code == 200
            click.echo(
                f"{state}: {median(times[1:]):.0f} ms, the first {times[0]:.0f} ms; "
                f"{len(queries)} queries, {len(page.content) / 1000:,.0f} kB"
            )


if __name__ == "__main__":
    main()
