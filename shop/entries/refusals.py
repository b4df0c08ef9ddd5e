from django.utils.translation import gettext_noop

from shop.infra.refusals import NotFound, Refusal


class NoLine(Refusal):
    code = "no_line"
    message = gettext_noop("This sale has no raffle and no waiting list.")


class EntriesClosed(Refusal):
    code = "not_open"
    message = gettext_noop("Entries to this raffle have closed.")


class InStock(Refusal):
    code = "in_stock"
    message = gettext_noop("There is no need to wait: you can buy it now.")


class AlreadyEntered(Refusal):
    code = "already_entered"
    message = gettext_noop("Another account whose mail goes to the same mailbox has already entered.")


class NoEntry(NotFound):
    message = gettext_noop("You have no entry in this sale.")


class AlreadySettled(Refusal):
    code = "wrong_state"
    message = "This entry is no longer in line. If it was offered a unit, cancel its order."


class AlreadyOpen(Refusal):
    code = "wrong_state"
    message = gettext_noop("This sale has already opened.")
