from shop.accounts.management.account_command import AccountCommand
from shop.accounts.models import User
from shop.accounts.second_factor import remove_second_factor


class Command(AccountCommand):
    help = "For someone who has lost both their authenticator and their recovery codes."

    def handle_user(self, user: User) -> None:
        remove_second_factor(user)
        self.stdout.write("Removed. They set up a new one at their next sign-in.")
