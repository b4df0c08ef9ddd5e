from dataclasses import replace

import pytest

from shop.infra.ratelimits.rules import parse_rules


@pytest.fixture
def set_limit(settings):
    def change(name, text):
        rules = parse_rules(text, ("account", "address", "email", "email+address"), failures=True)
        settings.RATE_LIMIT_RULES = settings.RATE_LIMIT_RULES | {
            name: replace(settings.RATE_LIMIT_RULES[name], rules=rules)
        }

    return change


@pytest.fixture
def no_refill(settings):
    """The default counts over 1000 times as long, so that a slow machine earns no extra tries."""
    settings.RATE_LIMIT_RULES = {
        name: replace(limit, rules=tuple(replace(rule, seconds=rule.seconds * 1000) for rule in limit.rules))
        for name, limit in settings.RATE_LIMIT_RULES.items()
    }
