"""A buying rule: a sale can refuse addresses at services that hand out mailboxes for a few minutes."""

from django.utils.translation import gettext_noop

from shop.infra.refusals import Refusal

from .rules import Attempt


class ThrowawayEmail(Refusal):
    code, status = "throwaway_email", 403
    message = gettext_noop("This sale does not take throwaway email addresses. Change yours under your account.")


def refuse_throwaway_mail(attempt: Attempt) -> None:
    if not attempt.sale.refuses_throwaway_mail:
        return
    from disposable_email_domains import blocklist  # Thousands of names, which most shops never need.

    labels = attempt.customer.email.rpartition("@")[2].split(".")
    if any(".".join(labels[start:]) in blocklist for start in range(len(labels))):
        raise ThrowawayEmail
