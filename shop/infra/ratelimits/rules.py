"""What the settings say. Imported before Django is set up."""

import re
from dataclasses import dataclass

SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400}
RULE = re.compile(r"([1-9][0-9]{0,5})( failures)?/([1-9][0-9]{0,2})?([smhd]) per (\S+)")


@dataclass(frozen=True)
class Rule:
    """`count` requests may come at once, and that allowance grows back evenly over `seconds`."""

    count: int
    seconds: int
    per: str
    failures_only: bool = False


@dataclass(frozen=True)
class Limit:
    rules: tuple[Rule, ...]
    # The URL names that share the allowance, each with the field in which its request names an email, if it does.
    views: dict[str, str | None]


def parse_rules(text: str, scopes: tuple[str, ...], *, failures: bool = False) -> tuple[Rule, ...]:
    """Reads "100/m per account, 10 failures/5m per email", or "off"."""
    if text.lower() == "off":
        return ()
    rules = []
    for part in text.lower().split(","):
        match = RULE.fullmatch(" ".join(part.split()))
        if not match or match[5] not in scopes or (match[2] and not failures):
            raise ValueError(part)
        rules.append(Rule(int(match[1]), int(match[3] or 1) * SECONDS[match[4]], match[5], bool(match[2])))
    return tuple(rules)
