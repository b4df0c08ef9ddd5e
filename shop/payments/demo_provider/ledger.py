"""Charges and the steps of their life. A step that changes a charge records one event; a repeat changes nothing."""

import json
import secrets
import time
from typing import Any

from .records import Records, Row
from .web import Refusal
from .webhooks import Webhooks

PAGE_SIZE = 500


class Ledger:
    def __init__(self, records: Records, webhooks: Webhooks) -> None:
        self._records = records
        self._webhooks = webhooks

    def open(self, *, lines: list[Any], **charge: Any) -> Row:
        sql = "INSERT INTO bills VALUES (:payment_id, :lines) ON CONFLICT DO NOTHING"
        self._records.run(sql, payment_id=charge["payment_id"], lines=json.dumps(lines))
        charge |= {"reference": f"demo_{secrets.token_hex(16)}", "created_at": time.time()}
        columns, values = ", ".join(charge), ", ".join(f":{column}" for column in charge)
        self._records.run(f"INSERT INTO charges ({columns}) VALUES ({values}) ON CONFLICT DO NOTHING", **charge)
        [first] = self._records.run("SELECT * FROM charges WHERE payment_id = :payment_id", **charge)
        if (first["amount"], first["currency"]) != (charge["amount"], charge["currency"]):
            raise Refusal(409, "This payment_id was first used with another amount or currency.")
        return first

    def find(self, reference: str) -> Row:
        if found := self._records.run("SELECT * FROM charges WHERE reference = :reference", reference=reference):
            return found[0]
        raise Refusal(404, "There is no such charge.")

    def lines(self, charge: Row) -> list[Any]:
        found = self._records.run("SELECT lines FROM bills WHERE payment_id = :payment_id", **charge)
        return json.loads(found[0]["lines"]) if found else []

    def page(self, *, since: float, after: int) -> list[Row]:
        sql = "SELECT * FROM charges WHERE number > :after AND created_at >= :since ORDER BY number LIMIT :size"
        return self._records.run(sql, since=since, after=after, size=PAGE_SIZE)

    def forget(self, payment_ids: list[Any]) -> None:
        """As if these had never been opened."""
        theirs = "payment_id IN (SELECT value FROM json_each(:ids))"
        of_charges = f"reference IN (SELECT reference FROM charges WHERE {theirs})"
        with self._records.transaction():
            for table, rows in {
                "deliveries": f"event_id IN (SELECT id FROM events WHERE {of_charges})",
                **dict.fromkeys(["events", "part_refunds"], of_charges),
                **dict.fromkeys(["bills", "charges"], theirs),
            }.items():
                self._records.run(f"DELETE FROM {table} WHERE {rows}", ids=json.dumps(payment_ids))

    def pay(self, reference: str, delays: list[float]) -> Row:
        # An expired charge too: real providers sometimes take money late, and the shop has to cope.
        return self._step(reference, "state = 'paid'", "state != 'paid'", delays)

    def expire(self, reference: str, delays: list[float]) -> Row:
        return self._step(reference, "state = 'expired'", "state = 'open'", delays)

    def refund(self, reference: str, delays: list[float]) -> Row:
        charge = self._step(reference, "refunded = amount", "state = 'paid' AND refunded < amount", delays)
        if charge["state"] != "paid":
            raise Refusal(409, "This charge was not paid, so it cannot be refunded.")
        return charge

    def refund_part(self, reference: str, delays: list[float], *, amount: int, key: str) -> Row:
        remember = "INSERT INTO part_refunds VALUES (:reference, :key) ON CONFLICT DO NOTHING RETURNING key"
        refund = (
            "UPDATE charges SET refunded = refunded + :amount"
            " WHERE reference = :reference AND state = 'paid' AND refunded + :amount <= amount RETURNING *"
        )
        with self._records.transaction():
            charge = self.find(reference)
            if not self._records.run(remember, reference=reference, key=key):
                return charge
            if not (changed := self._records.run(refund, reference=reference, amount=amount)):
                raise Refusal(409, "This charge was not paid, or has less than that left.")
            self._webhooks.announce(changed[0], delays)
            return changed[0]

    def _step(self, reference: str, change: str, condition: str, delays: list[float]) -> Row:
        sql = f"UPDATE charges SET {change} WHERE reference = :reference AND {condition} RETURNING *"
        with self._records.transaction():
            for changed in self._records.run(sql, reference=reference):
                self._webhooks.announce(changed, delays)
            return self.find(reference)
