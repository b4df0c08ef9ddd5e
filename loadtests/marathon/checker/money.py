"""No cent is wrong."""

from collections.abc import Iterator
from fractions import Fraction

from .sales import Record, Sale


def totals(sale: Sale) -> Iterator[str]:
    for order in sale.orders:
        if not (started := sale.granted("pay", order=order)):
            continue
        tries = [each["asked"] for each in started]
        # A try that got no answer may have been priced, before the hold ran out and the repeat was refused.
        later = [each for each in sale.asked("pay", order=order) if each["sent"] > started[-1]["sent"]]
        agreed = [tries[-1], *(each["asked"] for each in later if each["failures"] or not order["was_paid"])]
        if order["total"] not in {_cost(sale.plan, order, each)[0] for each in agreed}:
            yield f"wrong total: {order['id']} is {order['total']}, and not {_cost(sale.plan, order, tries[-1])[0]}"
        if order["was_paid"]:
            # Also after a correction: the total and the tax must be those of where the parcel goes.
            final = {"address": {"country": order["country"]}, "discount_code": order["code"]}
            tax = sum(each["amount"] for each in order["adjustments"] if each["kind"] == "tax")
            if (order["total"], tax) != (right := _cost(sale.plan, order, final)):
                yield f"wrong total: {order['id']} has {order['total']} with {tax} of tax, and not {right}"
        amounts = {charge["reference"]: charge["amount"] for charge in order["charges"]}
        for told in started:
            page, right = told["answer"]["url"].rpartition("/")[2], _cost(sale.plan, order, told["asked"])
            if page and amounts.get(page) != right[0]:
                yield f"wrong total: the page {page} asks for {amounts.get(page)}, and not {right[0]}"


def charges(sale: Sale) -> Iterator[str]:
    """By the gateway's own records, the shop keeps a paid order's total less what staff refunded, and nothing else."""
    for order in sale.orders:
        paid = [each for each in order["charges"] if each["state"] == "paid"]
        if order["was_paid"] and order["total"] not in [each["amount"] for each in paid]:
            yield f"wrong total: {order['id']} costs {order['total']}, and was paid with {[x['amount'] for x in paid]}"
        refunded = sum(each["answer"]["amount"] for each in sale.refunds(order))
        kept, due = (
            sum(each["amount"] - each["refunded"] for each in paid),
            order["total"] * order["was_paid"] - refunded,
        )
        if kept != due or due < 0 or order["refunded"] != refunded:
            yield f"wrong charge: {kept} is kept for {order['id']}, not {due}. It shows {order['refunded']} refunded"
        for each in sale.refunds(order):
            if each["asked"].get("amount", each["answer"]["amount"]) != each["answer"]["amount"]:
                yield f"wrong total: {each['asked']} refunded {each['answer']['amount']}"


def discount_uses(sale: Sale) -> Iterator[str]:
    if (uses := sum(bool(each["was_paid"] and each["code"]) for each in sale.orders)) > sale.plan["discount_uses"]:
        yield f"wrong code: the discount was used {uses} times, of {sale.plan['discount_uses']}"


def _cost(plan: Record, order: Record, asked: Record) -> tuple[int, int]:
    """The total, and the tax within it."""
    country, goods = asked["address"]["country"], plan["price"] * sum(order["units"].values())
    total = goods - _nearest(goods * plan["discount"], 100) * bool(asked["discount_code"]) + plan["shipping"][country]
    percent = plan["tax"].get(country, 0)
    return total, _nearest(total * percent, 100 + percent)


def _nearest(numerator: int, denominator: int) -> int:
    return int(Fraction(numerator, denominator) + Fraction(1, 2))
