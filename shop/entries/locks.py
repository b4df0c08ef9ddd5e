"""A line's PostgreSQL locks on its sale, held until the transaction ends. See docs/locks.md."""

from shop.infra.statements import Statement, send

# The first half of each advisory lock's key. The second is the sale's id.
ADVANCING, ENTRIES = 1701, 1702


def try_to_advance(sale_id: int) -> bool:
    """One process at a time draws, offers or closes. Whoever finds another at it leaves the work to that one."""
    return bool(_take("pg_try_advisory_xact_lock", ADVANCING, sale_id))


def hold_off_draw(sale_id: int) -> None:
    """For a change to a raffle's entries. Any number can be under way at once."""
    _take("pg_advisory_xact_lock_shared", ENTRIES, sale_id)


def close_entries(sale_id: int) -> None:
    """Wait for those changes, so that no entry is accepted and then left out of the draw."""
    _take("pg_advisory_xact_lock", ENTRIES, sale_id)


def share_sale(sale_id: int) -> None:
    """Before stock. A new row's foreign key would take this at the commit, and deadlock with staff renaming it."""
    send(Statement("SELECT FROM sales_sale WHERE id = %s FOR KEY SHARE", [sale_id]))


def _take(function: str, kind: int, sale_id: int) -> object:
    return send(Statement(f"SELECT {function}(%s::integer, %s::integer)", [kind, sale_id]))[0][0]
