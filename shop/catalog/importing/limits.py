"""What one import may hold. These keep it within a web request's time and a node's memory."""

import time
from collections.abc import Iterable, Iterator

from .problems import BadFile

MOST_MEGABYTES = 25
MOST_UNPACKED_MEGABYTES = 100
MOST_ROWS = 100_000
HEADER_WITHIN = 50  # Lines.


def check_size(size: int) -> None:
    if size > MOST_MEGABYTES * 2**20:
        raise BadFile(f"The file has {size / 2**20:,.1f} MB, and the limit is {MOST_MEGABYTES} MB. Split it.")


def check_rows(count: int) -> None:
    if count > MOST_ROWS:
        raise BadFile(f"The file has more than {MOST_ROWS:,} rows, which is the limit. Split it.")


def check_time(deadline: float) -> None:
    if time.monotonic() > deadline:
        raise BadFile("Reading the file took too long. Split it, or use the command import_products.")


def until[T](deadline: float, items: Iterable[T]) -> Iterator[T]:
    for item in items:
        check_time(deadline)
        yield item
