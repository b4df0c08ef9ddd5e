"""Check a raffle's draw. It needs Python 3, and nothing else.

usage: python3 check_draw.py COMMITMENT SEED entries.csv [YOUR_TICKET]
"""

import csv
import sys
from collections import Counter
from hashlib import sha256
from pathlib import Path


def hashed(text: str) -> str:
    return sha256(text.encode()).hexdigest()


def check(commitment: str, seed: str, file: str, ticket: str = "") -> None:
    if hashed(seed) != commitment:
        sys.exit("WRONG: this is not the seed that was committed to.")
    rows = list(csv.DictReader(Path(file).read_text(encoding="utf-8-sig").splitlines()))
    if not all(row.get("ticket") and row.get("offer") and row.get("place") for row in rows):
        sys.exit("WRONG: each line must have a ticket, an offer and a place.")
    if len({row["ticket"] for row in rows}) != len(rows):
        sys.exit("WRONG: a ticket is in the list twice.")

    digest = hashed("".join(sorted(f"{row['ticket']},{row['offer']}\n" for row in rows)))
    drawn: Counter[str] = Counter()
    for row in sorted(rows, key=lambda row: hashed(f"{seed}:{digest}:{row['ticket']}")):
        drawn[row["offer"]] += 1
        if row["place"] != str(drawn[row["offer"]]):
            sys.exit(f"WRONG: ticket {row['ticket']} should have place {drawn[row['offer']]}, not {row['place']}.")
    print(f"The places of all {len(rows)} entries follow from the seed. The list's digest is {digest}.")

    if ticket:
        mine = next((row for row in rows if row["ticket"] == ticket), None)
        if not mine:
            sys.exit("WRONG: your ticket is not in the list.")
        print(f"Your ticket has place {mine['place']} of {drawn[mine['offer']]}, for offer {mine['offer']}.")


if __name__ == "__main__":
    if len(sys.argv) not in {4, 5}:
        sys.exit(__doc__)
    try:
        check(*sys.argv[1:])
    except (OSError, UnicodeError) as error:
        sys.exit(f"The list cannot be read: {error}")
