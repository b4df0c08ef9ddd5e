from typing import Any

from django.contrib.auth.models import Group
from django.core.management.base import BaseCommand, CommandError, CommandParser

from shop.warehouse.keys import issue
from shop.warehouse.models import ApiKey


class Command(BaseCommand):
    help = "Print a new key for the staff API. It cannot be shown again. Revoke it in the admin."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--role", required=True, help="A group's name, such as Fulfilment.")
        parser.add_argument("--name", default="", help="Who or what will use it.")

    def handle(self, *args: Any, role: str, name: str, **options: Any) -> None:
        group = Group.objects.filter(name=role).first() or Group.objects.filter(name__iexact=role.strip()).first()
        if group is None:
            roles = ", ".join(Group.objects.order_by("name").values_list("name", flat=True))
            raise CommandError(f"There is no role named {role!r}. Choose from: {roles}.")
        if len(name) > 100:
            raise CommandError("--name may have 100 characters.")
        self.stdout.write(issue(ApiKey(name=name or f"{group.name} key"[:100], role=group)))
