"""The evidence, sorted by sale."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

type Record = dict[str, Any]


@dataclass
class Sale:
    plan: Record
    faults: list[Record]
    history: list[Record] = field(default_factory=list)
    orders: list[Record] = field(default_factory=list)  # Each with its `charges` and `events`.
    stock: list[Record] = field(default_factory=list)
    entries: list[Record] = field(default_factory=list)
    mails: list[Record] = field(default_factory=list)

    @property
    def slug(self) -> str:
        return str(self.plan["slug"])

    def asked(self, *steps: str, order: Record | None = None) -> list[Record]:
        return [each for each in self.history if each["step"] in steps and (not order or order["id"] in each["path"])]

    def granted(self, *steps: str, order: Record | None = None) -> list[Record]:
        return [each for each in self.asked(*steps, order=order) if each.get("status", 200) < 400]

    def refunds(self, order: Record) -> list[Record]:
        """Each that staff were told of, once."""
        return list({each["answer"]["id"]: each for each in reversed(self.granted("refund", order=order))}.values())

    def restocked(self, order: Record) -> Counter[str]:
        left, back = Counter[str](order["units"]), Counter[str]()
        for refund in sorted(self.refunds(order), key=lambda each: each["sent"]):
            # The order in the answer says how many of each line have been refunded so far.
            now_left = Counter(
                {x["sku"]: x["quantity"] - x["refunded_quantity"] for x in refund["answer"]["order"]["lines"]}
            )
            if refund["asked"].get("restock"):
                back += left - now_left
            left = now_left
        return back


def person(email: str) -> str:
    return re.sub(r"\+.*@", "@", email)


def sales_in(evidence: Record) -> Iterator[Sale]:
    faults = [each for each in evidence["history"] if each["step"] == "fault"]
    sales = {plan["slug"]: Sale(plan, faults) for plan in evidence["plans"]}
    of_order: dict[tuple[str, str], list[Record]] = defaultdict(list)
    for kind, key in (("charges", "order_id"), ("events", "order")):
        for each in evidence[kind]:
            of_order[kind, each[key]].append(each)
    for order in evidence["orders"]:
        order |= {kind: of_order[kind, order["id"]] for kind in ("charges", "events")}
    for kind in ("history", "orders", "stock", "entries"):
        for each in evidence[kind]:
            if each["sale"] in sales:
                getattr(sales[each["sale"]], kind).append(each)
    for mail in evidence["mails"]:
        if sale := sales.get(mail["to"].partition("-")[0]):
            sale.mails.append(mail)
    yield from sales.values()
