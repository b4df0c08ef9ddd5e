from django.contrib.postgres.operations import AddIndexConcurrently
from django.db import migrations, models

import shop.accounts.models


class Migration(migrations.Migration):
    atomic = False

    dependencies = [("accounts", "0004_mailboxes")]

    operations = [
        AddIndexConcurrently("user", models.Index(shop.accounts.models.MailboxOf("email"), name="users_of_a_mailbox")),
    ]
