"""Django's PostgreSQL backend, with every wait bounded even when the server hangs."""
