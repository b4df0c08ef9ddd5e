"""Nobody is overtaken in a raffle, on a waiting list or in a queue."""

import csv
from collections.abc import Callable, Iterator
from hashlib import sha256
from itertools import pairwise, permutations
from math import inf

from .sales import Record, Sale, person

LONGEST_SILENCE = 25  # After that a queue may give a shopper's unit to the next.


def draw(sale: Sale) -> Iterator[str]:
    entrants = [person(entry["who"]) for entry in sale.entries if entry["ticket"]]
    if len(entrants) > len(set(entrants)):
        yield "over the limit: one person has two entries"
    if not (lots := _lots(sale)):
        return
    seed = sale.granted("draw")[0]["answer"]["seed"]
    if {each["answer"]["commitment"] for each in sale.granted("commitment")} - {_hash(seed)}:
        yield "wrong draw: its seed is not the one that was committed to"
    withdrawn, left = {each["sku"] for each in sale.asked("withdraw")}, {each["who"] for each in sale.asked("leave")}
    for told in sale.granted("enter"):
        if told["answer"]["ticket"] not in lots and told["who"] not in left and told["asked"]["sku"] not in withdrawn:
            yield f"wrong draw: the ticket of {told['who']} took no part"


def line(sale: Sale) -> Iterator[str]:
    joined, lots = {each["who"]: each for each in sale.granted("enter")}, _lots(sale)
    orders, entries = {order["id"]: order for order in sale.orders}, {entry["who"]: entry for entry in sale.entries}
    left = {each["who"] for each in sale.asked("leave")}
    yield from (f"overtaken: the entry of {who} is lost" for who in joined.keys() - entries.keys() - left)
    in_line = [entry for who, entry in entries.items() if who in joined and (entry["order"] or who not in left)]

    def served_at(entry: Record) -> float:
        return float(orders[entry["order"]]["created"]) if entry["order"] else inf

    def is_ahead(one: Record, other: Record) -> bool:
        if one["ticket"] in lots and other["ticket"] in lots:
            return lots[one["ticket"]] < lots[other["ticket"]]
        return not one["ticket"] and joined[one["who"]]["heard"] < joined[other["who"]]["sent"]

    for entry in [each for each in in_line if each["state"] == "passed_over"]:
        in_line.remove(entry)
        if not any(person(order["who"]) == person(entry["who"]) for order in sale.orders):
            yield f"overtaken: {entry['who']} was passed over, and had ordered nothing"
    for one, other in permutations(in_line, 2):
        # Holds of one batch are written in turn, so their times are in the line's order too.
        if one["sku"] == other["sku"] and is_ahead(one, other) and served_at(one) > served_at(other):
            yield f"overtaken: {other['who']} was offered {one['sku']} before {one['who']}"
    yield from _passers_by(sale, [entry for entry in in_line if not entry["order"]], lambda who: joined[who]["heard"])


def _passers_by(sale: Sale, unserved: list[Record], joined_at: Callable[[str], float]) -> Iterator[str]:
    withdrawn = {each["sku"] for each in sale.asked("withdraw")}  # A unit that was kept for them went with it.
    for told in sale.granted("order"):
        for entry in unserved:
            is_the_same = any(each["sku"] == entry["sku"] for each in told["asked"]["lines"])
            came_later = told["status"] == 201 and told["sent"] > joined_at(entry["who"])
            if is_the_same and came_later and entry["sku"] not in withdrawn:
                yield f"overtaken: {told['who']} bought {entry['sku']} while {entry['who']} waited for it"


def queue(sale: Sale) -> Iterator[str]:
    """Once someone has been let in, nobody who joined before them may be told to go on waiting."""
    places = [each for each in sale.granted("join", "place") if each["answer"]["state"] != "sold_out"]
    if not places:
        return
    began, ended = min(each["sent"] for each in places), max(each["heard"] for each in places)
    if any(x["name"].startswith("redis") and x["sent"] < ended and x["heard"] + 10 > began for x in sale.faults):
        return  # Redis may have lost the queue, and then everyone joins afresh.
    asks = {who: [each for each in places if each["who"] == who] for who in {each["who"] for each in places}}
    for (one, first), (other, second) in permutations(asks.items(), 2):
        let_in = min((each["heard"] for each in second if each["answer"]["state"] == "admitted"), default=inf)
        was_there = all(b["heard"] - a["sent"] < LONGEST_SILENCE for a, b in pairwise(first))
        still_waits = any(each["sent"] > let_in and each["answer"]["state"] == "waiting" for each in first)
        if first[0]["heard"] < second[0]["sent"] and was_there and still_waits:
            yield f"overtaken: {other} was let in before {one}"


def _lots(sale: Sale) -> dict[str, str]:
    """By ticket, worked out from what the shop published, as docs/raffles.md says."""
    for published in sale.asked("published"):
        seed, rows = sale.granted("draw")[0]["answer"]["seed"], list(csv.DictReader(published["text"].splitlines()))
        digest = _hash("".join(sorted(f"{row['ticket']},{row['offer']}\n" for row in rows)))
        return {row["ticket"]: _hash(f"{seed}:{digest}:{row['ticket']}") for row in rows}
    return {}


def _hash(text: str) -> str:
    return sha256(text.encode()).hexdigest()
