"""How soon newcomers have their codes behind a backlog of bulk mail, through real workers and SMTP."""

import argparse
import asyncio
import re
import time
from collections import Counter
from statistics import median

import uvloop
from django.db import transaction

from deploy.local.places import COMMAND
from deploy.local.ports import HOST
from loadtests.processes import restart
from shop.infra.outbox import enqueue_mail

from . import client
from .rig import Rig, temporary_rig

MOST_SECONDS = 10
PATIENCE = 60
BULK_ALONE_SECONDS = 5
CODE_ON_ITS_WAY = 401


class MailServer:
    """Notes when each mail came. The shop's own Mailpit would spend the cores on storing them."""

    def __init__(self, delay: float) -> None:
        self.delay, self.connections = delay, 0
        self.came_at: dict[str, float] = {}

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.connections += 1
        recipient, reply = "", b"220 Ready"
        while True:
            await asyncio.sleep(self.delay)
            writer.write(reply + b"\r\n")
            line, reply = (await reader.readline()).lower(), b"250 OK"
            if not line or line.startswith(b"quit"):
                break
            if found := re.match(rb"rcpt to:<(.*)>", line):
                recipient = found[1].decode()
            elif line.startswith(b"data"):
                await asyncio.sleep(self.delay)
                writer.write(b"354 Go on\r\n")
                await reader.readuntil(b"\r\n.\r\n")
                self.came_at.setdefault(recipient, time.perf_counter())
        writer.close()


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog=f"{COMMAND} bench mail", description=__doc__)
    parser.add_argument("--bulk", type=int, default=50_000, help="mails that are already waiting (%(default)s)")
    parser.add_argument("--people", type=int, default=500, help="who sign up by code (%(default)s)")
    parser.add_argument("--seconds", type=float, default=10, help="in which they do (%(default)s)")
    parser.add_argument("--delay", type=float, default=5, help="ms before each SMTP reply (%(default)s)")
    options = parser.parse_args(arguments)
    if min(options.bulk, options.people) < 1 or options.seconds <= 0 or options.delay < 0:
        parser.error("--bulk, --people and --seconds must be above 0, and --delay 0 or more")
    with temporary_rig(buyers=1) as rig:
        return uvloop.run(_measure(rig, options))


async def _measure(rig: Rig, options: argparse.Namespace) -> int:
    server = MailServer(options.delay / 1000)
    port = (await asyncio.start_server(server.serve, HOST, 0)).sockets[0].getsockname()[1]
    await asyncio.to_thread(restart, rig.stack, "worker", EMAIL_URL=f"smtp://{HOST}:{port}")
    await asyncio.to_thread(_write_newsletter, options.bulk)
    async with asyncio.timeout(PATIENCE):
        while not server.came_at:
            await asyncio.sleep(0.05)
    await asyncio.sleep(BULK_ALONE_SECONDS)
    print(f"\nBulk mail alone: {len(server.came_at) / BULK_ALONE_SECONDS:.0f} a second.", flush=True)

    async def sign_up(number: int) -> tuple[int, float]:
        await asyncio.sleep(number * options.seconds / options.people)
        email, began = f"newcomer-{number}@example.com", time.perf_counter()
        reader, writer = await asyncio.open_connection(HOST, rig.port)
        writer.write(client.post("/api/auth/app/v1/auth/code/request", {"email": email}))
        status, _ = client.read(await reader.read())
        writer.close()
        while status == CODE_ON_ITS_WAY and email not in server.came_at and time.perf_counter() < began + PATIENCE:
            await asyncio.sleep(0.5)
        return status, server.came_at.get(email, float("inf")) - began

    statuses, waits = zip(*await asyncio.gather(*map(sign_up, range(options.people))), strict=True)
    refused = Counter(status for status in statuses if status != CODE_ON_ITS_WAY)
    left = options.bulk - sum(email.startswith("reader-") for email in server.came_at)
    print(f"{options.people} sign-ups in {options.seconds:g} s. Refused, by status: {dict(refused) or 'none'}.")
    print(f"From asking to having the code: median {median(waits):.1f} s, longest {max(waits):.1f} s.")
    print(f"{len(server.came_at)} mails came over {server.connections} connections, and {left} of the bulk still wait.")
    print(f"The aim is {MOST_SECONDS} s at most.")
    return int(max(waits) > MOST_SECONDS)


def _write_newsletter(readers: int) -> None:
    text = "The sale opens at midnight.\n" * 40
    with transaction.atomic():
        for number in range(readers):
            to = [f"reader-{number}@example.com"]
            enqueue_mail(key=f"news:{number}", to=to, subject="Tonight", text=text, html=f"<pre>{text}</pre>")
