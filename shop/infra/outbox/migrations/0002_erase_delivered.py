from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("outbox", "0001_initial")]

    operations = [
        # Nothing waits for a delivered message's row.
        migrations.RunSQL(
            "UPDATE outbox_outboxmessage SET arguments = '{}', error = '' WHERE state = 'done'",
            migrations.RunSQL.noop,
        ),
    ]
