"""Runs a command with a PostgreSQL and a Redis on loopback, which end with it."""

import os
import subprocess
import sys

from tests.services import Postgres, Redis

if __name__ == "__main__":
    with Postgres() as postgres, Redis() as redis:
        variables = {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url}
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | variables))
