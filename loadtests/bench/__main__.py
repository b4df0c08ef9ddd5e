"""`./dev bench [NAME] [options]`."""

import importlib
import sys

from deploy.local.errors import DevError
from deploy.local.places import COMMAND

BENCHMARKS = {
    "checkout": "orders and refusals a second under each strategy (the default)",
    "journey": "whole purchases a second, through the storefront's pages",
    "flood": "the rest of the shop during a flood of orders or of sign-ins, and a burst",
    "recovery": "the longest request when a sale with 2,000,000 orders loses Redis",
    "threads": "checkout by worker class, threads and pool size",
    "history": "checkout with no past orders and with a million",
    "soak": "a web worker's memory over 100,000 requests",
    "planner": "the capacity planner's prediction beside a measured run",
    "locks": "our Redis lock beside redis-py's and python-redis-lock",
    "lapsing": "sweeping lapsed holds while checkout goes on",
    "raffle": "drawing 100,000 entries and making 1,000 holds while another sale sells",
    "queue": "asking for a place with 1,000 and with 100,000 waiting",
    "joins": "joins and the queue's page a second, beside another release",
    "waiting": "while 100,000 wait: the age of a page's place, and Python's requests",
    "sockets": "how soon 10,000 open sockets hear of a change, and what 2,000 cost checkout",
    "mail": "how soon 500 newcomers have their codes, behind 50,000 bulk mails",
    "edge": "the sale page from NGINX's cache and from a web node",
    "catalog": "the memory and time to import and export 50,000 rows",
    "admin": "the admin with 100,000 orders, their export, and checkout while watched",
}


def main(arguments: list[str]) -> int:
    if arguments[:1] in (["-h"], ["--help"]):
        print(f"usage: {COMMAND} bench [NAME] [options]    ({COMMAND} bench NAME --help lists the options)\n")
        print("\n".join(f"  {name:<10}{summary}" for name, summary in BENCHMARKS.items()))
        return 0
    name = arguments.pop(0) if arguments and not arguments[0].startswith("-") else "checkout"
    if name not in BENCHMARKS:
        sys.exit(f"dev: there is no benchmark named {name!r}. Choose from: {', '.join(BENCHMARKS)}.")
    return int(importlib.import_module(f"loadtests.bench.{name}").main(arguments))


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except DevError as error:
        sys.exit(f"dev: {error}")
