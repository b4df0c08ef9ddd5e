"""No promised mail or event is missing, and none tells of something that did not happen."""

from collections.abc import Iterator

from .sales import Record, Sale


def mails(sale: Sale) -> Iterator[str]:
    def count(who: str, *words: str) -> int:
        return sum(each["to"] == who and all(word in each["subject"] for word in words) for each in sale.mails)

    for order in sale.orders:
        who, number = order["who"], order["id"][:8].upper()
        for words, due in (("is paid", order["was_paid"]), ("has shipped", _was_shipped(sale, order))):
            if bool(count(who, number, words)) != due:
                yield f"{'missing' if due else 'false'} mail: order {order['id']} {words}"
        unwanted = sum(each["state"] == "paid" for each in order["charges"]) - order["was_paid"]
        if count(who, number, "refunded") < (due := unwanted + len(sale.refunds(order))):
            yield f"missing mail: order {order['id']} had {due} refunds"
    for entry in sale.entries:
        who, sku = entry["who"], entry["sku"]
        if entry["state"] in {"entered", "waiting"}:
            yield f"missing mail: the sale is over, and {who} still waits"
        if entry["order"] and not count(who, sku, "You have won" if entry["ticket"] else "your turn"):
            yield f"missing mail: {who} was offered {sku}"
        if entry["state"] in {"closed", "passed_over"} and not count(who, sku, "is over"):
            yield f"missing mail: the wait of {who} for {sku} is over"


def events(sale: Sale) -> Iterator[str]:
    for order in sale.orders:
        kinds = [each["type"].removeprefix("order.") for each in order["events"]]
        due = {
            "paid": order["was_paid"],
            "shipped": _was_shipped(sale, order),
            "cancelled": order["status"] == "cancelled",
        }
        if not order["was_paid"]:  # Late money can pay an order that has expired.
            due["expired"] = order["status"] == "expired"
        for kind, is_due in due.items():
            if kinds.count(kind) != is_due:
                yield f"wrong event: order {order['id']} was said to be {kind} {kinds.count(kind)} times"
        told = sum(each["amount"] for each in order["events"] if each["type"] == "order.refunded")
        if told != (refunded := sum(each["refunded"] for each in order["charges"])):
            yield f"wrong event: {refunded} of order {order['id']} went back, and the events say {told}"


def _was_shipped(sale: Sale, order: Record) -> bool:
    return bool(sale.granted("ship", order=order))
