from django.utils.translation import gettext, gettext_lazy, pgettext_lazy

from shop.infra.refusals import Refusal

# As they read within a sentence.
_STATUSES = {
    "held": gettext_lazy("held"),
    "paid": gettext_lazy("paid"),
    "fulfilled": gettext_lazy("fulfilled"),
    "cancelled": gettext_lazy("cancelled"),
    "expired": gettext_lazy("expired"),
    "refunded": gettext_lazy("refunded"),
}
_ACTIONS = {
    "paid for": gettext_lazy("paid for"),
    "cancelled": pgettext_lazy("what cannot be done", "cancelled"),
    "readdressed": gettext_lazy("readdressed"),
}


class WrongState(Refusal):
    code = "wrong_state"

    def __init__(self, status: str, action: str) -> None:
        words = {"status": _STATUSES.get(status, status), "action": _ACTIONS.get(action, action)}
        super().__init__(gettext("This order is %(status)s, so it cannot be %(action)s.") % words)


class LimitReached(Refusal):
    code = "limit_reached"

    def __init__(self, limit: int | None) -> None:
        message = gettext("This sale allows %(limit)s of each product for each customer, over all their orders.")
        super().__init__(message % {"limit": limit})
