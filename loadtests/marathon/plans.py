"""What the seed decides about one sale."""

import random
from dataclasses import dataclass

from loadtests.management import STRATEGIES

KINDS = ["plain", "queue", "raffle", "waitlist"]
STAFF_STEPS = ["restock", "pause", "rename", "withdraw"]


@dataclass(frozen=True)
class Plan:
    slug: str
    seed: int
    kind: str
    strategy: str
    skus: list[str]  # Each is a product of its own.
    stock: int
    limit: int
    price: int
    hold: int  # Seconds.
    shipping: dict[str, int]  # By country, as is `tax`, which is a percentage that the prices include.
    tax: dict[str, int]
    discount: int  # A percentage. The code is SAVE.
    discount_uses: int
    access_codes: int  # 0 for a public sale.
    people: list[str]  # Their emails. Some are aliases of one mailbox.
    staff_steps: list[str]


def plan(number: int, seed: int) -> Plan:
    dice, slug = random.Random(f"{seed}:{number}"), f"m{number}"
    kind = KINDS[number % len(KINDS)] if number <= 2 * len(KINDS) else dice.choice(KINDS)  # A short run has them all.
    # In a queue, one offer and one unit each: otherwise the manual allows someone behind to take a size first.
    offers, limit = (1, 1) if kind == "queue" else (dice.randint(1, 2), dice.randint(1, 2))
    people = [f"{slug}-{each}@example.com" for each in range(dice.randint(6, 9))]
    if dice.random() < 0.4:
        people += [people[0].replace("@", f"+{tag}@") for tag in "ab"]
    steps = [step for step in STAFF_STEPS if dice.random() < 0.3 and (step != "withdraw" or offers > 1)]
    return Plan(
        slug=slug,
        seed=dice.randrange(2**32),
        kind=kind,
        strategy=dice.choice(STRATEGIES),
        skus=[f"{slug.upper()}-{each}" for each in range(1, offers + 1)],
        stock=dice.randint(1, 4),
        limit=limit,
        price=dice.randint(500, 9999),
        hold=dice.randint(4, 7),
        shipping={country: dice.randint(0, 1500) for country in ("AU", "GB", "US")},
        tax={"AU": 10, "GB": dice.choice([5, 20])},
        discount=dice.randint(5, 60),
        discount_uses=dice.randint(1, 2),
        access_codes=dice.choice([0, 0, 0, len(people) - 2]),
        people=people,
        staff_steps=dice.sample(steps, len(steps)),
    )
