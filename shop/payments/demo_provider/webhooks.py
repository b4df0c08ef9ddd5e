"""Events, and the threads that carry them to the shop until it accepts them."""

import json
import logging
import secrets
import threading
import time

import urllib3

from . import signature
from .records import Records, Row
from .web import Refusal

COURIERS = 32
TIMEOUT = 10
LONGEST_PAUSE = 15
MOST_ATTEMPTS = 5_000  # Most of a day.

log = logging.getLogger("gunicorn.error")


class Webhooks:
    def __init__(self, records: Records, *, url: str, secret: str) -> None:
        self._records = records
        self._url = url
        self._secret = secret
        self._doorbell = threading.Condition()
        self._connections = urllib3.PoolManager(maxsize=COURIERS, retries=False, timeout=urllib3.Timeout(TIMEOUT))

    def start(self) -> None:
        self._records.run("UPDATE deliveries SET due_at = 0 WHERE attempts > 0")  # Those that a crash cut short.
        for _ in range(COURIERS):
            threading.Thread(target=self._carry_forever, daemon=True).start()

    def announce(self, charge: Row, delays: list[float]) -> None:
        event_id = f"demo_event_{secrets.token_hex(16)}"
        body = json.dumps({"id": event_id, "charge": charge})
        sql = "INSERT INTO events VALUES (:id, :reference, :body)"
        self._records.run(sql, id=event_id, reference=charge["reference"], body=body)
        for delay in delays:
            self.send(event_id, delay=delay)

    def send(self, event_id: str, *, delay: float = 0) -> None:
        sql = "INSERT INTO deliveries (event_id, due_at) SELECT id, :due_at FROM events WHERE id = :id RETURNING id"
        if not self._records.run(sql, id=event_id, due_at=time.time() + delay):
            raise Refusal(404, "There is no such event.")
        with self._doorbell:
            self._doorbell.notify()

    def ping(self) -> str | None:
        """Send the shop an event with no news, now. Returns what went wrong, if anything."""
        failure = self._post(signature.PING)
        return failure and f"{self._url} ({failure})"

    def history(self, reference: str) -> list[Row]:
        """A charge's events, oldest first, each with the number of copies that are still on their way."""
        pending = "SELECT count(*) FROM deliveries WHERE event_id = events.id"
        sql = f"SELECT id, body, ({pending}) AS pending FROM events WHERE reference = :reference ORDER BY rowid"
        return self._records.run(sql, reference=reference)

    def _carry_forever(self) -> None:
        while True:
            try:
                while delivery := self._claim():
                    self._deliver(delivery)
            except Exception:
                log.exception("webhook_courier_failed")
            with self._doorbell:
                self._doorbell.wait(timeout=1)  # Nobody rings when a delayed delivery falls due.

    def _claim(self) -> Row | None:
        # Putting it off hides it from the other couriers while this one tries.
        due = "SELECT id FROM deliveries WHERE due_at <= :now ORDER BY due_at LIMIT 1"
        sql = f"UPDATE deliveries SET due_at = :now + :lease, attempts = attempts + 1 WHERE id = ({due}) RETURNING *"
        return next(iter(self._records.run(sql, now=time.time(), lease=TIMEOUT + 2)), None)

    def _deliver(self, delivery: Row) -> None:
        [event] = self._records.run("SELECT body FROM events WHERE id = :event_id", **delivery)
        failure = self._post(event["body"].encode())
        if failure and delivery["attempts"].bit_count() == 1:  # Ever more rarely, or an outage would fill the log.
            log.warning("webhook_failed event=%s attempt=%s %s", delivery["event_id"], delivery["attempts"], failure)
        if failure and delivery["attempts"] < MOST_ATTEMPTS:
            due_at = time.time() + min(delivery["attempts"] ** 2 / 2, LONGEST_PAUSE)
            self._records.run("UPDATE deliveries SET due_at = :due_at WHERE id = :id", id=delivery["id"], due_at=due_at)
        else:
            self._records.run("DELETE FROM deliveries WHERE id = :id", **delivery)

    def _post(self, body: bytes) -> str | None:
        """What went wrong, if anything."""
        signed = signature.sign(body, secret=self._secret, at=time.time())
        headers = {"Content-Type": "application/json", signature.HEADER: signed}
        try:
            status = self._connections.request("POST", self._url, body=body, headers=headers).status
        except urllib3.exceptions.HTTPError as error:
            return f"error={type(error).__name__}"
        return None if 200 <= status < 300 else f"status={status}"
