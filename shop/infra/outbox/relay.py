"""Deliver several messages at a time, so that neither a backlog nor a slow receiver holds up other work."""

import time
from collections import Counter, defaultdict
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

from django.conf import settings
from django.db import connection

from . import smtp
from .delivery import deliver, next_due
from .messages import BACKGROUND, send_mail
from .models import OutboxMessage

GLANCE_SECONDS = 0.2  # While every delivery is slow, how often to look for new messages.
# Other mail pauses this long for each urgent one. A rush of those means a crowd, which needs the cores.
GIVE_WAY_SECONDS = 0.025
LONGEST_GIVING_WAY = 1


class Crew:
    """Threads for one kind of message. Its handlers share them evenly."""

    def __init__(self, executor: ThreadPoolExecutor, *, most_for_one_handler: int) -> None:
        self.in_flight: dict[Future[None], OutboxMessage] = {}
        self._executor = executor
        self._most_for_one_handler = most_for_one_handler
        self._begun_on_duty: set[Future[None]] = set()
        self._last_begun: dict[str, float] = defaultdict(float)

    def begin(self, due: list[OutboxMessage], *, is_on_duty: bool) -> int:
        """Returns how many. It works on beside a straggler, since no other relay can start before that ends."""
        before = len(self.in_flight)
        while (is_on_duty or self._begun_on_duty) and (message := self._choose(due)):
            due.remove(message)
            self.in_flight[future := self._executor.submit(_deliver_in_thread, message)] = message
            self._last_begun[message.handler] = time.monotonic()
            if is_on_duty:
                self._begun_on_duty.add(future)
        return len(self.in_flight) - before

    def forget_finished(self) -> None:
        for future in [each for each in self.in_flight if each.done()]:
            del self.in_flight[future]
            self._begun_on_duty.discard(future)
            future.result()

    def _choose(self, due: list[OutboxMessage]) -> OutboxMessage | None:
        if len(self.in_flight) >= settings.OUTBOX_THREADS:
            return None
        busy = Counter(message.handler for message in self.in_flight.values())
        allowed = (message for message in due if busy[message.handler] < self._most_for_one_handler)
        return min(allowed, key=lambda each: (busy[each.handler], self._last_begun[each.handler]), default=None)


def relay(*, shift: float) -> None:
    """Until nothing is due, or `shift` seconds have passed and what was begun has ended."""
    threads, shift_ends, give_way_until = settings.OUTBOX_THREADS, time.monotonic() + shift, 0.0
    with smtp.keeping_connections(), ThreadPoolExecutor(3 * threads, thread_name_prefix="outbox") as executor:
        urgent = Crew(executor, most_for_one_handler=threads)
        # No handler gets the last thread too: a mail server that hangs must not stop refunds.
        ordinary, background = (Crew(executor, most_for_one_handler=max(1, threads - 1)) for _ in range(2))
        crews = (background, ordinary, urgent)
        while True:
            now = time.monotonic()
            is_on_duty, is_giving_way, has_given_way = now < shift_ends, now < give_way_until, False
            due: dict[Crew, list[OutboxMessage]] = defaultdict(list)
            for message in next_due(threads, but=[each for crew in crews for each in crew.in_flight.values()]):
                if message.urgent:
                    due[urgent].append(message)
                elif is_giving_way and message.handler == send_mail.__name__:
                    has_given_way = True
                else:
                    due[background if message.handler in BACKGROUND else ordinary].append(message)
            for crew in crews:
                begun = crew.begin(due[crew], is_on_duty=is_on_duty)
                is_on_duty |= bool(crew.in_flight)  # Those who are more needed leave last.
                if crew is urgent:
                    give_way_until = min(max(give_way_until, now) + begun * GIVE_WAY_SECONDS, now + LONGEST_GIVING_WAY)
            if in_flight := [future for crew in crews for future in crew.in_flight]:
                wait(in_flight, timeout=GLANCE_SECONDS, return_when=FIRST_COMPLETED)
            elif has_given_way and is_on_duty:
                time.sleep(min(give_way_until - now, GLANCE_SECONDS))
            else:
                return
            for crew in crews:
                crew.forget_finished()


def _deliver_in_thread(message: OutboxMessage) -> None:
    try:
        deliver(message)
    finally:
        connection.close()
