from typing import Any

from django.db import migrations
from django.db.models import Exists, F, OuterRef


def close_to_mail(apps: Any, schema_editor: Any) -> None:
    """They bought under an address that they later removed. Only their password may open the account."""
    orders = apps.get_model("orders", "Order").objects.filter(customer=OuterRef("pk"))
    confirmed = apps.get_model("account", "EmailAddress").objects.filter(user=OuterRef("pk"), verified=True)
    apps.get_model("accounts", "User").objects.filter(Exists(orders), ~Exists(confirmed)).update(new_email=F("email"))


class Migration(migrations.Migration):
    dependencies = [("orders", "0002_order_terms"), ("accounts", "0003_one_address")]

    operations = [migrations.RunPython(close_to_mail, migrations.RunPython.noop)]
