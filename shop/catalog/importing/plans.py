"""What an import would do."""

import hashlib
from dataclasses import dataclass, field
from typing import NamedTuple, cast

from shop.catalog.listing import Listed

from .rows import Row


@dataclass(slots=True, eq=False)
class Family:
    """A product as the import will leave it. A new one has no id yet."""

    id: int | None
    name: str
    description: str
    variants: set[str] = field(default_factory=set)  # Their names, folded.


class Addition(NamedTuple):
    row: Row
    product: Family


class Change(NamedTuple):
    row: Row
    old: Listed
    column: str
    new: str | int

    @property
    def before(self) -> str | int:
        return cast(str | int, getattr(self.old, self.column))


@dataclass
class Plan:
    rows: int
    notes: list[str]
    additions: list[Addition] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    newest_variant: int = 0  # Its id, when the plan was made.

    @property
    def updated(self) -> int:
        return len({each.row.line for each in self.changes} - {each.row.line for each in self.additions})

    @property
    def unchanged(self) -> int:
        return self.rows - len(self.additions) - self.updated

    @property
    def summary(self) -> str:
        return f"{len(self.additions):,} added, {self.updated:,} updated, {self.unchanged:,} unchanged"

    @property
    def fingerprint(self) -> str:
        """The same for two plans of one file, unless the catalogue changed between them in a way that matters."""
        digest = hashlib.sha256()
        for row, product in self.additions:
            digest.update(repr((row.line, product.id)).encode())
        for change in self.changes:
            digest.update(repr((change.old.id, change.column, change.before, change.new)).encode())
        return digest.hexdigest()
