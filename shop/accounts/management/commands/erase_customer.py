from django.core.management import CommandError

from shop.accounts.erasing import MustWait, erase_customer
from shop.accounts.management.account_command import AccountCommand
from shop.accounts.models import User
from shop.accounts.sessions import end_sessions_now


class Command(AccountCommand):
    help = "Remove a person's name, addresses, email and sessions, and keep the books. It cannot be undone."

    def handle_user(self, user: User) -> None:
        try:
            erase_customer(user.pk)
        except MustWait as wait:
            raise CommandError("\n".join(["Nothing was erased.", *wait.reasons])) from None
        end_sessions_now(user)
        self.stdout.write("Erased.")
