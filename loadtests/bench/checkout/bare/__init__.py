"""The baseline: one UPDATE in Django behind the same NGINX and Gunicorn, with no sign-in, limit or order."""
