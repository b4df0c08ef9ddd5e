"""The merchant's side of Django admin."""

from django.conf import settings
from django.contrib import admin

from . import catalog, orders, people, sales, stock  # noqa: F401

admin.site.site_header = admin.site.site_title = settings.SHOP_NAME
