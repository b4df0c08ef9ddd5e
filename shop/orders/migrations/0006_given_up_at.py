from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("orders", "0005_adjustments_and_delivery")]

    operations = [
        migrations.AddField(
            model_name="order",
            name="given_up_at",
            field=models.DateTimeField(db_default=None, help_text="When its buyer cancelled it.", null=True),
        ),
    ]
