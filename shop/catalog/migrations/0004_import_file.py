from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("catalog", "0003_variant_image")]

    operations = [
        migrations.AddField(model_name="import", name="file", field=models.BinaryField(db_default=b"")),
        migrations.AddField(model_name="import", name="options", field=models.JSONField(db_default={}, default=dict)),
    ]
