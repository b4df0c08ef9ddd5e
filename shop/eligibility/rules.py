"""Ask each of `BUYING_RULES` in turn whether a shopper may go on. A rule says no by raising a `Refusal`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from django.conf import settings
from django.utils.module_loading import import_string
from django.utils.translation import gettext_noop

from shop.accounts.identity import Identity
from shop.accounts.models import User
from shop.infra.refusals import Refusal
from shop.snapshots.availability import SaleTerms

__all__ = ["Attempt", "NotAllowed", "Step"]


class Step(StrEnum):
    JOIN = "join"  # A queue.
    ENTER = "enter"  # A raffle or a waiting list.
    ORDER = "order"


class NotAllowed(Refusal):
    code, status = "not_allowed", 403
    message = gettext_noop("This sale is not open to your account.")


@dataclass(frozen=True)
class Attempt:
    """What a rule is given. Only `customer` costs a query, so look at `sale` first."""

    step: Step
    sale: SaleTerms
    shopper: Identity
    quantities: Mapping[str, int] = field(default_factory=dict)  # By SKU. Empty on joining a queue.

    @cached_property
    def customer(self) -> User:
        return self.shopper.confirm()


def ask_rules(attempt: Attempt) -> None:
    for path in settings.BUYING_RULES:
        import_string(path)(attempt)
