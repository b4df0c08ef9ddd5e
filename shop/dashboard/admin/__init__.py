"""The merchant's side of Django admin."""

from . import catalog, integrations, orders, pages, people, pricing, sales, stock  # noqa: F401
