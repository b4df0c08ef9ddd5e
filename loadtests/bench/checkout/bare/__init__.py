"""The baseline: Django behind the same NGINX and Gunicorn, with no middleware, sign-in, limit or order."""
