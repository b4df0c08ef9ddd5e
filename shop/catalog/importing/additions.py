"""Find the product that each new SKU belongs to, or make one."""

from collections import defaultdict
from collections.abc import Iterable

from shop.catalog.listing import Listed

from .cells import folded, tidy
from .plans import Addition, Change, Family, Plan
from .problems import BadCell, Problem, quoted
from .rows import Row


def plan_additions(
    plan: Plan, rows: list[tuple[Row, Listed | None]], catalogue: list[Listed], problems: list[Problem]
) -> None:
    products = _products_after(catalogue, plan.changes)
    blank = {each.product_id: each for each in catalogue if not tidy(products[each.product_id].description)}
    families, above, namesakes = Families(products.values()), None, []
    for row, old in rows:
        if old:
            families.tie(row, products[old.product_id])
    for row, old in rows:
        if old:
            above = products[old.product_id]
            continue
        try:
            if missing := [column for column in ("name", "price") if getattr(row, column) is None]:
                parent = ", or the row of its parent" if missing[0] == "name" else ""
                raise BadCell(f"The SKU {quoted(row.sku)} is new, so the file needs a column “{missing[0]}”{parent}.")
            above = families.place(row, above=above)
        except BadCell as error:
            problems.append(Problem(row.line, str(error)))
            continue
        plan.additions.append(Addition(row, above))
        if above.id in blank and row.description:
            plan.changes.append(Change(row, blank.pop(above.id), "description", row.description))
        if not above.id and len(above.variants) == 1 and families.has_namesake(above):
            namesakes.append(row)
    if namesakes:
        first, others = namesakes[0], f" So do {len(namesakes) - 1:,} more." if len(namesakes) > 1 else ""
        plan.notes.append(f"Line {first.line} makes another product named {quoted(str(first.name))}.{others}")


def _products_after(catalogue: list[Listed], changes: list[Change]) -> dict[int, Family]:
    products = {each.product_id: Family(each.product_id, each.name, each.description) for each in catalogue}
    renamed = {change.old.id: str(change.new) for change in changes if change.column == "variant"}
    for each in catalogue:
        products[each.product_id].variants.add(folded(renamed.get(each.id, each.variant)))
    for _, old, column, new in changes:
        if column in {"name", "description"}:
            setattr(products[old.product_id], column, new)
    return products


class Families:
    """A product has the rows that the file ties to it, or else those with its name and no other description."""

    def __init__(self, products: Iterable[Family]) -> None:
        self.named: dict[str, list[Family]] = defaultdict(list)
        self.described: dict[tuple[str, str], list[Family]] = defaultdict(list)
        self.tied: dict[int | None, Family] = {}
        self.taken: set[Family] = set()
        for product in products:
            self._add(product)

    def tie(self, row: Row, product: Family) -> None:
        if row.product and row.product not in self.tied:
            self.tied[row.product] = product
            self.taken.add(product)

    def place(self, row: Row, *, above: Family | None) -> Family:
        """`above` is the product of the row before, which settles a doubt."""
        name, variant, description = row.name or "", folded(row.variant or ""), row.description or ""
        key = folded(name)
        fitting = self.described.get((key, description)) or (
            self.described.get((key, "")) if description else self.named.get(key)
        )
        if tied := self.tied.get(row.product):
            if variant in tied.variants:
                raise BadCell(f"{quoted(name)} has this variant already, under another SKU than {quoted(row.sku)}.")
            product: Family | None = tied
        elif above and folded(above.name) == key and description in {tidy(above.description), ""}:
            product = above
        elif not fitting or not variant or fitting[-1] in self.taken:
            product = None
        elif len(fitting) > 1 and fitting[-1].id:
            raise BadCell(f"{len(fitting)} products are named {quoted(name)}. Put this row under one of its product's.")
        else:
            product = fitting[-1]
        if not product or variant in product.variants or (product in self.taken and not tied):
            product = self._add(Family(None, name, description))
        elif description and not tidy(product.description):
            product.description = description
            key = folded(product.name)
            self.described[key, ""].remove(product)
            self.described[key, description].append(product)
        product.variants.add(variant)
        self.tie(row, product)
        return product

    def has_namesake(self, product: Family) -> bool:
        return self.named[folded(product.name)][0] is not product

    def _add(self, product: Family) -> Family:
        key = folded(product.name)
        self.named[key].append(product)
        self.described[key, tidy(product.description)].append(product)
        return product
