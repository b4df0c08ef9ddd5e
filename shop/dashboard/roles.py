"""The ready-made groups. `migrate` makes them match this file. None of them can change people or groups."""

from fnmatch import fnmatch
from typing import Any, NamedTuple

from django.contrib.auth.models import Group, Permission
from django.db import transaction


class Role(NamedTuple):
    summary: str
    permissions: list[str]  # `*` stands for any text.


LOOKING = [
    *("catalog.view_*", "sales.view_*", "inventory.view_*", "orders.view_*", "payments.view_payment"),
    *("pricing.view_shippingrate", "pricing.view_taxrate"),  # Not discount codes, which are as good as money.
]
RUNNING = [
    *("catalog.*", "sales.*", "pages.*", "pricing.*", "warehouse.*", "inventory.add_stockadjustment"),
    *("jobs.view_jobrun", "outbox.view_outboxmessage", "orders.cancel_order"),
]

ROLES = {
    "Viewer": Role("looks at products, sales and orders, and changes nothing", LOOKING),
    "Sale manager": Role(
        "also sets up products, pages, prices, webhooks and sales, and runs them", [*LOOKING, *RUNNING]
    ),
    "Fulfilment": Role("looks, corrects addresses, and ships orders", [*LOOKING, "orders.fulfil_order"]),
    "Refunds": Role(
        "looks, cancels holds, and refunds orders", [*LOOKING, "orders.cancel_order", "orders.refund_order"]
    ),
}


def install_roles(*, using: str, **kwargs: Any) -> None:
    rows = Permission.objects.using(using).values_list("id", "content_type__app_label", "codename")
    names = {pk: f"{app}.{codename}" for pk, app, codename in rows}
    grant = Group.permissions.through
    with transaction.atomic(using):
        groups = Group.objects.using(using).bulk_create(
            [Group(name=name) for name in ROLES], update_conflicts=True, unique_fields=["name"], update_fields=["name"]
        )
        grant.objects.using(using).filter(group__in=groups).delete()
        grant.objects.using(using).bulk_create(
            grant(group=group, permission_id=pk)
            for group in groups
            for pk, name in names.items()
            if any(fnmatch(name, pattern) for pattern in ROLES[group.name].permissions)
        )
