"""Which allowances a request draws on."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from allauth.account.signals import authentication_step_completed
from django.conf import settings
from django.contrib.auth import SESSION_KEY, user_logged_in
from django.dispatch import receiver
from django.http import HttpRequest
from django.utils.http import base36_to_int

from .addresses import client_network
from .allowances import give_back, spend, spend_later
from .emails import email_digest
from .rules import Rule

PRESUMED_FAILURES = "ratelimits.presumed_failures"


def enforce_limits(request: HttpRequest, view: str) -> None:
    """Count the request or raise `RateLimited`, with no SQL."""
    # Not POST alone: django-allauth's API checks a password before it looks at the method.
    if request.method == "GET" or not settings.RATE_LIMITS:
        return
    allowances = {
        _key(name, rule, _whose(rule, request, limit.views[view])): rule
        for name, limit in settings.RATE_LIMIT_RULES.items()
        if view in limit.views
        for rule in limit.rules
    }
    if view in settings.VIEWS_THAT_SPEND_THEIR_OWN:
        spend_later(allowances)
    else:
        spend(allowances)
        request.META[PRESUMED_FAILURES] = {key: rule for key, rule in allowances.items() if rule.failures_only}


@contextmanager
def counted_as_a_guess(request: HttpRequest, name: str) -> Iterator[None]:
    """For a limit that has no views. Its `failures` rules count only a block that raises."""
    rules = settings.RATE_LIMIT_RULES[name].rules if settings.RATE_LIMITS else ()
    allowances = {_key(name, rule, _whose(rule, request, None)): rule for rule in rules}
    spend(allowances)
    yield
    give_back({key: rule for key, rule in allowances.items() if rule.failures_only})


@receiver([user_logged_in, authentication_step_completed])
def _forgive(request: HttpRequest, **kwargs: Any) -> None:
    """A try counts as a failure until it succeeds, or guesses sent all at once would all be checked."""
    give_back(request.META.pop(PRESUMED_FAILURES, {}))


def _whose(rule: Rule, request: HttpRequest, email_field: str | None) -> str:
    if rule.per == "account" and (account := _account(request)):
        return str(account)
    if rule.per == "email" and email_field:
        return email_digest(request, email_field)
    if rule.per == "email+address" and email_field:
        return f"{email_digest(request, email_field)}:{client_network(request)}"
    return client_network(request)


def _account(request: HttpRequest) -> int | str | None:
    """Who is signed in, or else halfway there. django-allauth's own way to tell that costs SQL."""
    halfway = request.session.get("account_login", {}).get("user_pk")
    return request.session.get(SESSION_KEY) or (base36_to_int(halfway) if halfway else None)


def _key(name: str, rule: Rule, whose: str) -> str:
    counted = "failures" if rule.failures_only else "requests"
    return f"ratelimit:{name}:{rule.count}-{counted}/{rule.seconds}:{rule.per}:{whose}"
