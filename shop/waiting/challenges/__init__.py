"""What a sale can ask a shopper to solve before joining, chosen by `QUEUE_CHALLENGE`."""

from functools import cache
from typing import Any

from django.conf import settings
from django.utils.module_loading import import_string

from shop.accounts.identity import Identity
from shop.snapshots.availability import SaleTerms
from shop.waiting.refusals import ChallengeRequired

from .base import Challenge

__all__ = ["Challenge"]


def issue_challenge(sale: SaleTerms, shopper: Identity) -> dict[str, Any] | None:
    return get_challenge().issue(_subject(sale, shopper)) if sale.asks_challenge else None


def check_solution(sale: SaleTerms, shopper: Identity, solution: str) -> None:
    if not (solution and get_challenge().verify(_subject(sale, shopper), solution)):
        raise ChallengeRequired


def get_challenge() -> Challenge:
    return _load(settings.QUEUE_CHALLENGE)


@cache
def _load(path: str) -> Challenge:
    challenge = import_string(path)()
    if not isinstance(challenge, Challenge):
        raise TypeError(f"{path} is something else")
    return challenge


def _subject(sale: SaleTerms, shopper: Identity) -> str:
    return f"{sale.id}:{shopper.user_id}"
