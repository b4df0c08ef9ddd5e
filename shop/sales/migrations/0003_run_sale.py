from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("sales", "0002_waiting_room")]

    operations = [
        migrations.AlterModelOptions(
            name="sale",
            options={
                "permissions": [("run_sale", "Can pause, resume, end and audit a sale, and set its admission rate")]
            },
        ),
    ]
