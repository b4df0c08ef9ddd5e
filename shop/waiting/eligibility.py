"""Who may join a queue or buy: customers with a verified email who have not let too many holds lapse."""

from django.db import DatabaseError
from django.utils import timezone

from shop.accounts.identity import Identity
from shop.infra.refusals import NotSignedIn
from shop.infra.statements import call, refused_with, send
from shop.snapshots.availability import SaleTerms

from .refusals import EmailNotVerified, TooManyLapses

INELIGIBLE = {refusal.code: refusal for refusal in (EmailNotVerified, TooManyLapses)}


def confirm_eligible(sale: SaleTerms, shopper: Identity) -> None:
    """In one round trip. The function is in shop/checkout/checks.sql."""
    who = {"customer": shopper.user_id, "session_hash": shopper.session_hash}
    try:
        send(call("check_joining", **who, sale=sale.id, lapse_limit=sale.lapse_limit, moment=timezone.now()))
    except DatabaseError as error:
        if refusal := {**INELIGIBLE, NotSignedIn.code: NotSignedIn}.get(refused_with(error) or ""):
            raise refusal from error
        raise
