from django.utils.translation import gettext_noop

from shop.infra.refusals import Refusal


class NotAdmitted(Refusal):
    code, status = "not_admitted", 403
    message = gettext_noop("It is not your turn yet. Keep your place in the queue.")


class NotInQueue(NotAdmitted):
    message = gettext_noop("You have no place in this sale's queue, or your turn is over. Join the queue.")


class KeptForOthers(Refusal):
    code = "all_held"
    message = gettext_noop("There are not enough units: some are kept for other shoppers whose turn it is.")


class SaleEnded(Refusal):
    code = "not_open"
    message = gettext_noop("This sale has ended.")


class EmailNotVerified(Refusal):
    code, status = "email_not_verified", 403
    message = gettext_noop("Confirm your email address first.")


class TooManyLapses(Refusal):
    code, status = "too_many_lapses", 403
    message = gettext_noop(
        "Too many of your orders in this sale were left unpaid, so you cannot order again for a day."
    )


class ChallengeRequired(Refusal):
    code, status = "challenge_required", 403
    message = gettext_noop(
        "Joining this queue needs a solved challenge. Yours was missing, wrong or too old: solve a new one."
    )
