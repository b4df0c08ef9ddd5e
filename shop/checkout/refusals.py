from shop.infra.refusals import Refusal


class NotOpen(Refusal):
    code = "not_open"
    message = "This sale is not open."


class SoldOut(Refusal):
    code = "sold_out"


class AllHeld(Refusal):
    code = "all_held"


class KeyReused(Refusal):
    code, status = "key_reused", 422
    message = "This Idempotency-Key belongs to a different order. Send a new key for a new order."
