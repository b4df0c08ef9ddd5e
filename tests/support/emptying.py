"""Empty the database after a test that commits. Django's own way takes longer than most of the tests do."""

from django.db import connection, transaction

from shop.dashboard.roles import install_roles  # shop-only

MADE_BY_MIGRATE = {"django_content_type", "auth_permission"}


def empty_database(test_case):
    tables = set(connection.introspection.django_table_names()) - MADE_BY_MIGRATE
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(";".join(f'DELETE FROM "{table}"' for table in tables))
        install_roles(using="default")  # shop-only
