"""Who may join a queue or buy: customers with a verified email who have not let too many holds lapse."""

from datetime import datetime

from django.db import DatabaseError
from django.utils import timezone

from shop.accounts.identity import Identity
from shop.infra.statements import SqlFunction, Statement, send
from shop.inventory.availability import SaleTerms
from shop.orders.limits import refused_with

from .refusals import EmailNotVerified, TooManyLapses

_CHECK_ELIGIBLE = SqlFunction(__file__, "check_eligible.sql")

INELIGIBLE = {refusal.code: refusal for refusal in (EmailNotVerified, TooManyLapses)}


def check_eligible(sale: SaleTerms, customer_id: int, *, now: datetime) -> Statement:
    """It refuses with one of the codes in `INELIGIBLE`."""
    return _CHECK_ELIGIBLE(customer=customer_id, sale=sale.id, lapse_limit=sale.lapse_limit, moment=now)


def confirm_eligible(sale: SaleTerms, shopper: Identity) -> None:
    shopper.confirm()
    try:
        send(check_eligible(sale, shopper.user_id, now=timezone.now()))
    except DatabaseError as error:
        if refusal := INELIGIBLE.get(refused_with(error) or ""):
            raise refusal from error
        raise
