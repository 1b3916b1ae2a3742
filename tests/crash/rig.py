"""A running installation, with a handle on each of its processes and a look into its database."""

import sqlite3
import subprocess
from contextlib import closing, suppress
from datetime import UTC, datetime
from itertools import count

import httpx
import psutil
import psycopg

from engine.options import Role
from tests import samples
from tests.processes import Installation, kill, wait_for
from tests.services import free_port


class Rig:
    """On SQLite it is one server. On PostgreSQL it is three machines that share no folder."""

    def __init__(self, folder, model=None, postgres=None, redis=None, **variables):
        self.model, self.postgres, self.redis, self.folder = model, postgres, redis, folder
        variables = {
            "DATABASE_URL": postgres.url if postgres else "",
            "REDIS_URL": redis.url if redis else "",
            "DEEPTHINK_LOG": str(folder / "log"),
            "DEEPTHINK_REQUESTS_PER_SECOND": "0",
        } | variables
        if model:
            variables = {
                "OPENAI_BASE_URL": model.url,
                "DEEPTHINK_MODEL_TIMEOUT": "3",
                "DEEPTHINK_MAX_CALLS": "0",
            } | variables
        port = free_port()
        serve, work = ["serve", "--port", port], ["worker", "--workers", 2]
        commands = (
            [[*serve, "--no-workers"], work, work] if postgres else [[*serve, "--workers", 3]]
        )
        self._machines = [
            (Installation(folder / f"machine-{number}", **variables), command)
            for number, command in enumerate(commands)
        ]
        self.deepthink = self._machines[0][0]
        token = self.deepthink.run("user", "add", "ada", "--token").stdout.split()[-1]
        self.api = httpx.Client(
            base_url=f"http://127.0.0.1:{port}/api/v1/",
            headers={"Authorization": f"Bearer {token}"},
            timeout=30,
            trust_env=False,
        )
        self._numbers = count()
        self.supervisors = []

    def __enter__(self):
        self.start()
        files = [("files", file) for file in samples.FILES.items()]
        self.api.post("collections", files=files).raise_for_status()
        return self

    def __exit__(self, *_):
        self.kill()
        self.api.close()

    def start(self):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": (self.folder / "log").open("a")}
        self.supervisors = [one.start(*command, **quiet) for one, command in self._machines]
        quiet["stderr"].close()
        wait_for(lambda: self.health() == 200)

    def kill(self):
        family = [one for top in self.supervisors for one in (top, *top.children(recursive=True))]
        kill(*family)
        for supervisor in self.supervisors:
            supervisor.wait()
        self.supervisors = []

    def health(self):
        with suppress(httpx.TransportError):
            return self.api.get(self.api.base_url.join("/healthz")).status_code
        return None

    def begin(self, goal=samples.GOAL):
        """Its id. It asks for a model of its own name, so that its calls can be told apart."""
        name = f"session-{next(self._numbers)}"
        options = {"thinking": {"auto_context_retrieval": False}}
        if self.model:
            options["roles"] = {role: {"model": name} for role in Role}
        body = {"goal": goal, "auto": True, "depth": "quick", "options": options}

        def posted():
            with suppress(httpx.HTTPError):
                reply = self.api.post("sessions", json=body, headers={"Idempotency-Key": name})
                return reply.raise_for_status().json()["id"]

        return wait_for(posted)

    def busy_until(self, condition):
        """Begins new sessions as others end."""

        def is_met():
            while list(self.statuses().values()).count("running") < (3 if self.model else 1):
                self.begin()
            return condition()

        return wait_for(is_met, 120 if self.model else 900)

    def children(self, role):
        found = []
        for child in (child for top in self.supervisors for child in top.children()):
            with suppress(psutil.NoSuchProcess):
                found += [child] * (role in child.cmdline())
        return found

    def busy_workers(self):
        """By the id of the job that each holds."""
        holders, workers = self._holders(), {}
        for cluster in self.children("workers"):
            with suppress(psutil.NoSuchProcess):
                workers |= {worker.pid: worker for worker in cluster.children()}
        return {job: workers[pid] for job, pid in holders.items() if pid in workers}

    def stranded_jobs(self):
        return [job for job, pid in self._holders().items() if not _is_working(pid)]

    def _holders(self):
        held = self.rows("SELECT id, worker FROM sessions_app_job WHERE state = 'running'")
        return {job: int(name.rpartition(":")[2]) for job, name in held}

    def statuses(self):
        return dict(self.rows("SELECT id, status FROM sessions_app_session"))

    def rows(self, query, *values):
        if self.postgres:
            with psycopg.connect(self.postgres.url) as connection:
                return connection.execute(query.replace("?", "%s"), values).fetchall()
        address = f"{(self.deepthink.home / 'deepthink.sqlite3').as_uri()}?mode=ro"
        with closing(sqlite3.connect(address, uri=True)) as connection:
            return connection.execute(query, values).fetchall()


def _is_working(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() not in (psutil.STATUS_STOPPED, psutil.STATUS_ZOMBIE)
    return False


def moment(stored):
    """A stored time, as `time.time` gives it."""
    if isinstance(stored, str):
        stored = datetime.fromisoformat(stored).replace(tzinfo=UTC)
    return stored.timestamp()
