"""Databases for the processes that tests start, on the server that DATABASE_URL names."""

import atexit
import os
import secrets
from urllib.parse import urlsplit

import psycopg

SERVER = os.environ.get("DATABASE_URL", "").strip()


def new_database(copy_of=""):
    """Its address. It is empty, unless it is a copy of the one at another address."""
    name = f"test_{secrets.token_hex(8)}"
    _run(f"CREATE DATABASE {name} TEMPLATE {_name(copy_of) or 'template1'}")
    url = urlsplit(SERVER)._replace(path=f"/{name}").geturl()
    atexit.register(drop_database, url)
    return url


def drop_database(url):
    _run(f"DROP DATABASE IF EXISTS {_name(url)} WITH (FORCE)")


def _name(url):
    return urlsplit(url).path.lstrip("/")


def _run(statement):
    with psycopg.connect(SERVER, autocommit=True) as connection:
        connection.execute(statement)
