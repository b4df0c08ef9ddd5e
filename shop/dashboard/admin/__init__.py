"""The merchant's side of Django admin."""

from . import catalog, orders, people, sales, stock  # noqa: F401
