from django.db import migrations

# Lets a statement call off the whole transaction, with a code that says why.
REFUSE = """
CREATE FUNCTION refuse(code text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION USING MESSAGE = code;
END
$$
"""


class Migration(migrations.Migration):
    dependencies = [("orders", "0001_initial")]
    operations = [migrations.RunSQL([REFUSE], "DROP FUNCTION refuse")]
