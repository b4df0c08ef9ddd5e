from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("orders", "0005_adjustments_and_delivery")]

    operations = [
        migrations.AddField(
            model_name="order",
            name="given_up_at",
            field=models.DateTimeField(db_default=None, help_text="When its buyer cancelled it.", null=True),
        ),
        migrations.AlterModelOptions(
            name="order",
            options={
                "permissions": [
                    ("fulfil_order", "Can mark an order fulfilled"),
                    ("refund_order", "Can refund an order"),
                    ("cancel_order", "Can cancel a hold or remove an entry"),
                ]
            },
        ),
    ]
