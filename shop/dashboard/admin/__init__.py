"""The merchant's side of Django admin."""

from . import catalog, orders, pages, people, sales, stock  # noqa: F401
