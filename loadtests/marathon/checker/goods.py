"""No unit is oversold or stranded, and nobody gets past a limit, a code or a closed door."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from math import inf

from .sales import Record, Sale, person


def orders_as_told(sale: Sale) -> Iterator[str]:
    rows, offered = {order["id"]: order for order in sale.orders}, {entry["order"] for entry in sale.entries}
    heard_of, in_doubt = set(), set()
    for told in sale.asked("order"):
        if told["failures"]:
            in_doubt.add(told["key"])
        if told["status"] >= 400:
            continue
        heard_of.add(told["answer"]["id"])
        wanted = {line["sku"]: line["quantity"] for line in told["asked"]["lines"]}
        row = rows.get(told["answer"]["id"])
        if row is None or (row["who"], row["key"], row["units"]) != (told["who"], told["key"], wanted):
            yield f"wrong order: {told['who']} was told of {told['answer']['id']}, and the rows have {row}"
    for key, count in Counter(order["key"] for order in sale.orders).items():
        if count > 1:
            yield f"wrong order: the key {key} made {count} orders"
    for order in sale.orders:
        # If Redis loses a key just as its node dies, a hold can lapse without its buyer having heard of it.
        if order["id"] not in heard_of | offered and not (order["key"] in in_doubt and _redis_lost_data(sale, order)):
            yield f"wrong order: {order['who']} was never told of {order['id']}"
        if sale.granted("cancel", order=order) and order["status"] != "cancelled":
            yield f"wrong order: {order['id']} was cancelled, and is {order['status']}"
        if not order["was_paid"] and any(x["answer"]["status"] == "paid" for x in sale.granted("look", order=order)):
            yield f"wrong order: {order['id']} was shown as paid, and is not"


def stock(sale: Sale) -> Iterator[str]:
    rows, withdrawn = {row["sku"]: row for row in sale.stock}, {each["sku"] for each in sale.asked("withdraw")}
    if not all(each["came_to_rest"] for each in sale.asked("selling")):
        yield "stranded: units stayed held or entries undrawn for an idle minute, or shoppers took over five minutes"
    for sku in sale.plan["skus"]:
        restocks = [each for each in sale.asked("restock") if each["sku"] == sku]
        for moment, holders in _holders(sale, sku):
            put_up = sale.plan["stock"] + sum(each["units"] for each in restocks if each["sent"] <= moment)
            if (taken := sum(order["units"][sku] for order in holders)) > put_up:
                yield f"oversold: {taken} of {sku} were promised at {moment:.3f}, and there were {put_up}"
                break

        put_up = sale.plan["stock"] + sum(each["units"] for each in restocks)
        sold = sum(
            order["units"].get(sku, 0) - sale.restocked(order)[sku] for order in sale.orders if order["was_paid"]
        )
        row = rows.get(sku) or {"available": 0, "held": 0, "sold": 0}
        if sold > put_up:
            yield f"oversold: {sold} of {sku} are sold, and there were {put_up}"
        elif (row["held"], row["sold"]) != (0, sold) or (row["available"] != put_up - sold and sku not in withdrawn):
            yield f"stranded: {sold} of {put_up} are sold, and the stock is {row}"


def limits(sale: Sale) -> Iterator[str]:
    for sku in sale.plan["skus"]:
        at_the_end = [
            order for order in sale.orders if order["status"] in {"paid", "fulfilled"} and sku in order["units"]
        ]
        for holders in (at_the_end, *(holders for _, holders in _holders(sale, sku))):
            has = Counter[str]()
            for order in holders:
                has[person(order["who"])] += order["units"][sku]
            if over := [who for who, units in has.items() if units > sale.plan["limit"]]:
                yield f"over the limit: {over[0]} had {has[over[0]]} of {sku}"
                break


def doors(sale: Sale) -> Iterator[str]:
    if sale.plan["access_codes"]:
        admitted = defaultdict(set)
        for told in sale.granted("access"):
            admitted[told["asked"]["code"]].add(told["who"])
        yield from (f"wrong code: {code} admitted {sorted(who)}" for code, who in admitted.items() if len(who) > 1)
        for who in {each["who"] for each in (*sale.orders, *sale.entries)}.difference(*admitted.values()):
            yield f"wrong code: {who} took part without one"

    pauses = zip(sale.granted("pause"), sale.granted("resume"), strict=True)
    shut = [(pause["heard"], resume["sent"], None) for pause, resume in pauses]
    shut += [(each["heard"], inf, each.get("sku")) for each in sale.granted("end", "withdraw")]
    for told in sale.asked("order"):
        skus = {None, *(line["sku"] for line in told["asked"]["lines"])}
        if told["status"] == 201 and any(a < told["sent"] and told["heard"] < b and sku in skus for a, b, sku in shut):
            yield f"wrong order: {told['answer']['id']} was taken while the sale or its offer was shut"


def _holders(sale: Sale, sku: str) -> Iterator[tuple[float, list[Record]]]:
    """At each moment when someone heard of an order, the orders that their buyers could then count on."""
    spans = [(order, span) for order in sale.orders if sku in order["units"] for span in _spans(sale, order)]
    for _, (moment, _) in spans:
        yield moment, list({order["id"]: order for order, (since, until) in spans if since <= moment < until}.values())


def _spans(sale: Sale, order: Record) -> Iterator[tuple[float, float]]:
    """From hearing of the hold until it may have ended, and from seeing it paid until it may have been refunded."""
    told = [each for each in sale.granted("order", "look") if each["answer"]["id"] == order["id"]]
    refunded = min((each["sent"] for each in sale.asked("refund", order=order)), default=inf)
    cancelled = min((each["sent"] for each in sale.asked("cancel", order=order)), default=inf)
    for status, until in (("held", min(order["expires"], cancelled, refunded)), ("paid", refunded)):
        if heard := [each["heard"] for each in told if each["answer"]["status"] == status]:
            yield min(heard), until


def _redis_lost_data(sale: Sale, order: Record) -> bool:
    losses = (fault for fault in sale.faults if fault["name"].startswith("redis"))
    return any(fault["sent"] - 30 < order["created"] < fault["heard"] + 30 for fault in losses)
