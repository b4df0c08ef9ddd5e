"""Point this process's Django at another PostgreSQL, as if DATABASE_URL had said so."""

import contextlib

import environ
from django.db import connection

from shop.infra.database.urls import connection_options


@contextlib.contextmanager
def pointed_at(url):
    usual, database = dict(connection.settings_dict), environ.Env.db_url_config(url)
    database["OPTIONS"] = usual["OPTIONS"] | connection_options(database)
    _switch(database | {"ENGINE": usual["ENGINE"]})
    try:
        yield
    finally:
        _switch(usual)


def _switch(database):
    connection.close()
    connection.close_pool()
    connection.settings_dict.update(database)
