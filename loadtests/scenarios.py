"""What each kind of load test puts on sale, and how many come for it."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Scenario:
    summary: str
    stock: int
    buyers: int
    at_once: int
    arrivals_a_second: int
    seconds: int  # It stops sooner once every buyer has an answer.
    sale: dict[str, float] = field(default_factory=dict)  # More options for `demo_sale`.


OPENS_AFTER = 10

SCENARIOS = {
    "shoppers": Scenario(
        "a spike at the opening: people browse, sign in, buy, and then pay, are declined or walk away",
        stock=100,
        buyers=300,
        at_once=300,
        arrivals_a_second=100,
        seconds=180,
        sale={"starts_in": OPENS_AFTER, "hold": 15},
    ),
    "checkout": Scenario(
        "the order API alone, with no pause", stock=1000, buyers=3000, at_once=32, arrivals_a_second=32, seconds=120
    ),
    "queue": Scenario(
        "API clients in the waiting room before the opening, who poll for their turn",
        stock=100,
        buyers=1000,
        at_once=1000,
        arrivals_a_second=100,
        seconds=240,
        sale={"starts_in": 15, "hold": 30, "queue_rate": 20},
    ),
    "midnight": Scenario(
        "a crowd arrives around the opening, through the pages' own requests",
        stock=100,
        buyers=10_000,
        at_once=10_000,
        arrivals_a_second=500,
        seconds=180,
        sale={"queue_rate": 20},
    ),
}
MIDNIGHT = SCENARIOS["midnight"]  # Locust does not play this one: see loadtests/midnight/.
