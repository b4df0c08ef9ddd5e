import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

# An index is built on it: to change it, add another function and another index.
MAILBOX_OF = r"""
CREATE OR REPLACE FUNCTION mailbox_of(email text) RETURNS text LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
    domain text := split_part(email, '@', -1);
    name text := translate(left(email, -length(domain) - 1), '"\', '');
BEGIN
    name := left(name, 1) || split_part(substr(name, 2), '+', 1);
    IF domain IN ('gmail.com', 'googlemail.com') THEN
        RETURN replace(name, '.', '') || '@gmail.com';
    END IF;
    RETURN name || '@' || domain;
END
$$
"""


class Migration(migrations.Migration):
    dependencies = [("accounts", "0003_one_address")]

    operations = [
        migrations.RunSQL(MAILBOX_OF, "DROP FUNCTION mailbox_of"),
        migrations.CreateModel(
            name="FormerMailbox",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("mailbox", models.CharField(db_index=True, max_length=254)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="former_mailboxes",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
    ]
