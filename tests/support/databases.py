"""More databases on the tests' server, and their addresses."""

import os
from contextlib import contextmanager
from urllib.parse import urlsplit

import psycopg


def database_url(name):
    return urlsplit(os.environ["DATABASE_URL"])._replace(path=name).geturl()


@contextmanager
def scratch_database(name, *, like="template0"):
    with psycopg.connect(os.environ["DATABASE_URL"], autocommit=True, options="-c statement_timeout=0") as server:
        server.execute(f"CREATE DATABASE {name} TEMPLATE {like}")
        try:
            yield name
        finally:
            server.execute(f"DROP DATABASE {name} WITH (FORCE)")
