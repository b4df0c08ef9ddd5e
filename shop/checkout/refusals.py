from django.utils.translation import gettext_noop

from shop.infra.refusals import Refusal


class NotOpen(Refusal):
    code = "not_open"
    message = gettext_noop("This sale is not open.")


class SoldOut(Refusal):
    code = "sold_out"


class AllHeld(Refusal):
    code = "all_held"


class PriceChanged(Refusal):
    code = "price_changed"


class KeyReused(Refusal):
    code, status = "key_reused", 422
    message = "This Idempotency-Key belongs to a different order. Send a new key for a new order."
