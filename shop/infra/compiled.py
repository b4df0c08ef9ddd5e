"""For the busiest queries. Building a queryset's SQL takes longer than running it, so these build it once.

The decorated function runs once, with stand-ins for its arguments. So it can only hand them to `filter`, where None
matches nothing. Whatever changes must be one of them: a helper that reads the clock would keep its first reading.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, wraps
from inspect import signature
from itertools import islice
from typing import Any, NamedTuple

from django.db import DEFAULT_DB_ALIAS, connection, transaction
from django.db.models import BooleanField, Expression, Field, Func, Model, QuerySet

from .statements import Statement, rows_of_each

type Row = tuple[Any, ...]

_builders: list[Callable[[], object]] = []


class _Argument(Expression):
    def __init__(self, name: str) -> None:
        super().__init__(output_field=Field())
        self.name = name

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        return "%s", (self,)


def is_among(field: str, ids: Any) -> Func:
    """In place of `field__in`, when the argument is a list of ids."""
    return Func(field, ids, arg_joiner=" = ANY(", template="%(expressions)s::bigint[])", output_field=BooleanField())


class Read(NamedTuple):
    statement: Statement
    convert: Callable[[Row], Any]


def together(*reads: Read) -> list[list[Any]]:
    """What each query's `later` would find, in one round trip. They run in this order."""
    found = rows_of_each([read.statement for read in reads])
    return [list(map(read.convert, rows)) for read, rows in zip(reads, found, strict=True)]


class Compiled[**P, T]:
    """Arguments go by keyword."""

    def __init__(self, query: Callable[P, QuerySet[Any, Any]], convert: Callable[[Row], T]) -> None:
        self._query, self._convert = query, convert
        self._build_once = cache(self._build)
        _builders.append(self._build_once)

    def __call__(self, *args: P.args, **arguments: P.kwargs) -> list[T]:
        return together(self.later(*args, **arguments))[0]

    def later(self, *args: P.args, **arguments: P.kwargs) -> Read:
        sql, params, locks = self._build_once()
        if locks and not connection.in_atomic_block:
            raise transaction.TransactionManagementError("Rows can be locked only inside `atomic`.")
        values = [arguments[each.name] if isinstance(each, _Argument) else each for each in params]
        return Read(Statement(sql, values), self._convert)

    def _build(self) -> tuple[str, Sequence[Any], bool]:
        stand_ins: Any = {name: _Argument(name) for name in signature(self._query).parameters}
        built = self._query(**stand_ins).query  # type: ignore[call-arg]
        return *built.sql_with_params(), built.select_for_update


def compiled_rows[**P](query: Callable[P, QuerySet[Any, Any]]) -> Compiled[P, Row]:
    """For a `values_list`."""
    return Compiled(query, tuple)


def compiled[**P, M: Model](model: type[M], *related: str) -> Callable[[Callable[P, QuerySet[M]]], Compiled[P, M]]:
    """For objects. `related` is as for `select_related`, but names each step: "variant", "variant__product"."""

    def decorate(query: Callable[..., QuerySet[M]]) -> Compiled[P, M]:
        shape = cache(lambda: _Shape(model, related))  # Later, when every model is loaded.
        rows: Any = wraps(query)(lambda **stand_ins: query(**stand_ins).values_list(*shape().columns()))
        return Compiled(rows, lambda row: shape().read(iter(row)))

    return decorate


def build_all() -> None:
    """Before a node forks. In a crowd, each worker's first buyer would otherwise wait three times as long."""
    with transaction.atomic():  # Django builds a lock's SQL nowhere else.
        for build in _builders:
            build()


class _Shape:
    """How a row becomes an object, with those that it refers to."""

    def __init__(self, model: type[Model], related: Sequence[str]) -> None:
        self.model, fields = model, model._meta.concrete_fields
        self.names, self.key_at = [field.attname for field in fields], fields.index(model._meta.pk)
        self.encoded = [(at, field) for at, field in enumerate(fields) if hasattr(field, "from_db_value")]
        self.related: list[tuple[Any, _Shape]] = []
        for name in (path for path in related if "__" not in path):
            relation: Any = model._meta.get_field(name)
            beyond = [path.removeprefix(f"{name}__") for path in related if path.startswith(f"{name}__")]
            self.related.append((relation, _Shape(relation.related_model, beyond)))

    def columns(self) -> list[str]:
        theirs = (f"{relation.name}__{column}" for relation, shape in self.related for column in shape.columns())
        return [*self.names, *theirs]

    def read(self, row: Iterator[Any]) -> Any:
        values = list(islice(row, len(self.names)))
        others = [(relation, shape.read(row)) for relation, shape in self.related]
        if values[self.key_at] is None:
            return None
        for at, field in self.encoded:
            values[at] = field.from_db_value(values[at], None, connection)
        found = self.model.from_db(DEFAULT_DB_ALIAS, self.names, values)
        for relation, other in others:
            relation.set_cached_value(found, other)
            if other and relation.one_to_one:
                relation.remote_field.set_cached_value(other, found)
        return found
