"""Import a large catalogue from CSV and XLSX and export it, by command and in the admin, and watch the memory."""

import argparse
import csv
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

import openpyxl
import psutil
import psycopg
import requests

from deploy.local import application, lifecycle, postgres
from deploy.local.places import COMMAND
from deploy.local.stack import Stack
from loadtests.management import MANAGE

from .memory import largest_worker_megabytes

GOAL_MEGABYTES = 300


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog=f"{COMMAND} bench catalog", description=__doc__)
    parser.add_argument("--rows", type=int, default=50_000)
    count = parser.parse_args(arguments).rows

    with lifecycle.temporary_stack({"WEB_CONCURRENCY": "1"}) as stack:
        added, repriced = _write_files(stack.data, count)
        missed = False
        for way, (load, export) in {"command": _by_command(stack), "admin": _in_the_admin(stack)}.items():
            with psycopg.connect(postgres.url(stack)) as database:
                database.execute("TRUNCATE catalog_product CASCADE")
            missed |= _step(stack, f"{way}: add from CSV", f"{count:,} added", load, added)
            missed |= _step(stack, f"{way}: update from XLSX", f"{count:,} updated", load, repriced)
            missed |= _step(stack, f"{way}: export", f"\n{count - 1:08d},", export)
    return int(missed)


def _write_files(folder: Path, count: int) -> tuple[Path, Path]:
    def rows(price: float) -> Iterator[list[object]]:
        yield ["sku", "name", "variant", "description", "price"]
        for n in range(count):
            about = f"Áo số {n // 2}. " + "Soft, light and made to last. " * 6
            yield [f"{n:08d}", f"Product {n // 2}", ("Small", "Large")[n % 2], about, price + n % 90]

    with (folder / "added.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows(9.5))
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet()
    for row in rows(10.25):
        sheet.append(row)
    workbook.save(folder / "repriced.xlsx")
    return folder / "added.csv", folder / "repriced.xlsx"


def _by_command(stack: Stack) -> tuple[Callable[[Path], str], Callable[[], str]]:
    def run(*arguments: str | Path) -> str:
        command = [sys.executable, MANAGE, *arguments]
        result = subprocess.run(command, env=application.environment(stack), capture_output=True, encoding="utf-8")
        return result.stdout + result.stderr

    return lambda file: run("import_products", file), lambda: run("export_products")


def _in_the_admin(stack: Stack) -> tuple[Callable[[Path], str], Callable[[], str]]:
    site, browser = f"http://127.0.0.1:{stack.port('nginx')}", requests.Session()

    def submit(page: requests.Response, files: dict[str, bytes] | None = None, **fields: str) -> requests.Response:
        hidden = dict(re.findall(r'name="(csrfmiddlewaretoken|fingerprint)" value="(\w+)"', page.text))
        return browser.post(page.url, hidden | fields, files=files)

    def load(file: Path) -> str:
        form = browser.get(f"{site}/admin/catalog/product/import/")
        return submit(submit(form, {"file": file.read_bytes()})).text

    submit(browser.get(f"{site}/accounts/login/"), login="merchant@example.com", password="doorbuster")
    return load, lambda: browser.get(f"{site}/admin/catalog/product/export/").text


def _step(stack: Stack, name: str, expected: str, action: Callable[..., str], *arguments: Path) -> bool:
    """True on a miss."""
    began, peak = time.monotonic(), 0.0
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(action, *arguments)
        while not wait([running], timeout=0.02).done:
            in_admin = name.startswith("admin")
            peak = max(peak, largest_worker_megabytes(stack, *application.WEB_NODES) if in_admin else _command_size())
    worked = expected in running.result()
    print(
        f"{name:<28}{time.monotonic() - began:6.1f} s{peak:6.0f} MB",
        "" if worked else f"FAILED: {_complaint(running.result())}",
    )
    return not worked or peak >= GOAL_MEGABYTES


def _complaint(output: str) -> str:
    on_page = re.search(r'class="errornote".*?>(.*?)<', output)
    return on_page[1] if on_page else output[-500:]


def _command_size() -> float:
    with suppress(psutil.NoSuchProcess):
        commands = [child for child in psutil.Process().children() if str(MANAGE) in child.cmdline()]
        return max((child.memory_info().rss for child in commands), default=0) / 1e6
    return 0
