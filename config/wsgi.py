import os

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from shop.infra.content_types import read_request

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
os.environ.setdefault("PGAPPNAME", "web")  # How these connections show in pg_stat_activity.
application = get_wsgi_application()
application.request_class = read_request  # type: ignore[assignment]

# Import every view now, so that Gunicorn's workers inherit them and no shopper waits for it.
get_resolver().check()

# shop-only: begin
from shop.storefront.warming import warm_up  # noqa: E402

warm_up()
# shop-only: end
