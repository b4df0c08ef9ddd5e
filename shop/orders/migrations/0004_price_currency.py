from typing import Any

from django.conf import settings
from django.db import migrations


def store_currency(apps: Any, schema_editor: Any) -> None:
    """The newest order's, since the setting may be changing in this very release."""
    if apps.get_model("catalog", "Variant").objects.exists():
        newest = apps.get_model("orders", "Order").objects.order_by("created_at").values_list("currency", flat=True)
        apps.get_model("catalog", "PriceCurrency").objects.create(code=newest.last() or settings.CURRENCY)


class Migration(migrations.Migration):
    dependencies = [("orders", "0003_unconfirmed_buyers"), ("catalog", "0002_pricecurrency")]

    operations = [migrations.RunPython(store_currency, migrations.RunPython.noop)]
