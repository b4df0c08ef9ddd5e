from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser

from shop.accounts.models import User


class AccountCommand(BaseCommand):
    """A command about one account."""

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email")

    def handle(self, *args: Any, email: str, **options: Any) -> None:
        try:
            user = User.objects.get_by_natural_key(email)
        except User.DoesNotExist:
            raise CommandError(f"No account has the address {email}.") from None
        self.handle_user(user)

    def handle_user(self, user: User) -> None:
        raise NotImplementedError
