"""Work out what a file would change, and change nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from shop.catalog.listing import Listed, list_catalogue

from .additions import plan_additions
from .cells import folded, tidy
from .plans import Change, Plan
from .problems import BadCell, BadRows, Problem, quoted
from .reading import Reading, Row
from .skus import Skus


def plan_import(reading: Reading) -> Plan:
    """Raises BadRows with every problem, those that reading found too."""
    plan, problems = Plan(len(reading.rows), list(reading.notes)), list(reading.problems)
    catalogue = list(list_catalogue())
    skus = Skus(catalogue, reading.rows)
    known: dict[int, list[tuple[Row, Listed]]] = defaultdict(list)
    order: list[tuple[Row, Listed | None]] = []
    for row in reading.rows:
        try:
            order.append((row, old := skus.find(row)))
            if old:
                known[old.product_id].append((row, old))
        except BadCell as error:
            problems.append(Problem(row.line, str(error)))
    del skus

    sizes = Counter(each.product_id for each in catalogue)
    for product_id, pairs in known.items():
        plan.changes += _variant_changes(pairs)
        plan.changes += _product_changes(pairs, problems, complete=len(pairs) == sizes[product_id])
    if any(old is None for _, old in order):
        plan_additions(plan, order, catalogue, problems)
    if problems:
        raise BadRows(problems)
    plan.changes.sort(key=lambda change: change.row.line)
    return plan


def _variant_changes(pairs: list[tuple[Row, Listed]]) -> Iterator[Change]:
    for row, old in pairs:
        if row.variant is not None and row.variant != tidy(old.variant):
            yield Change(row, old, "variant", row.variant)
        if row.price is not None and row.price != old.price:
            yield Change(row, old, "price", row.price)


def _product_changes(pairs: list[tuple[Row, Listed]], problems: list[Problem], *, complete: bool) -> Iterator[Change]:
    """Its rows must agree. A variant never moves to another product, since customers' limits count by product."""
    for column in ("name", "description"):
        given = [(row, old, text) for row, old in pairs if (text := getattr(row, column))]
        if not given:
            row, old = pairs[0]
            if complete and getattr(row, column) == "" and tidy(getattr(old, column)):
                yield Change(row, old, column, "")
            continue
        first, old, text = given[0]
        for row, _, other in given:
            if other != text and (column == "description" or folded(other) != folded(text)):
                cause = (
                    f"This and line {first.line} are variants of {quoted(old.name)}, so they need the same {column}."
                )
                problems.append(Problem(row.line, cause))
        if tidy(getattr(old, column)) not in {each for _, _, each in given}:
            yield Change(first, old, column, text)
