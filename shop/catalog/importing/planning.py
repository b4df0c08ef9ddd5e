"""Work out what a file would change, and change nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from shop.catalog.guards import refused_list_prices
from shop.catalog.listing import Listed, list_catalogue

from .additions import plan_additions
from .cells import folded, tidy
from .plans import Change, Plan
from .problems import BadCell, BadRows, Problem, quoted
from .reading import Reading
from .rows import Row
from .skus import Skus


def plan_import(reading: Reading) -> Plan:
    """Raises BadRows with every problem, those that reading found too."""
    plan, problems = Plan(len(reading.rows), list(reading.notes)), list(reading.problems)
    catalogue = list(list_catalogue())
    plan.newest_variant = max((each.id for each in catalogue), default=0)
    _keep_stored_markup(reading.rows, catalogue)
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
    problems += _twin_variants(plan.changes, catalogue)
    problems += undercut_offers(plan.changes)
    if any(old is None for _, old in order):
        plan_additions(plan, order, catalogue, problems)
    if problems:
        raise BadRows(problems)
    plan.changes.sort(key=lambda change: change.row.line)
    return plan


def undercut_offers(changes: list[Change]) -> list[Problem]:
    repriced = {change.old.id: change for change in changes if change.column == "price"}
    refused = refused_list_prices({id: int(change.new) for id, change in repriced.items()})
    return [Problem(repriced[id].row.line, reason) for id, reason in refused.items()]


def _keep_stored_markup(rows: list[Row], catalogue: list[Listed]) -> None:
    """Staff may have typed what looks like HTML, and their own export must change nothing."""
    if marked := [row for row in rows if row.markup]:
        stored = {tidy(each.description) for each in catalogue}
        for row in marked:
            if row.markup in stored:
                row.description = row.markup


def _twin_variants(changes: list[Change], catalogue: list[Listed]) -> Iterator[Problem]:
    renamed = {change.old.id: change for change in changes if change.column == "variant"}
    products = {change.old.product_id for change in renamed.values()}
    names = Counter(
        (each.product_id, folded(str(renamed[each.id].new) if each.id in renamed else each.variant))
        for each in catalogue
        if each.product_id in products
    )
    for row, old, _, name in renamed.values():
        if names[old.product_id, folded(str(name))] > 1:
            yield Problem(row.line, f"{quoted(old.name)} would have two variants named {quoted(str(name))}.")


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
