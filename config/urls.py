from django.conf import settings  # shop-only
from django.contrib import admin
from django.urls import include, path

from shop.api.webhooks import webhook  # shop-only
from shop.infra.error_pages import unavailable
from shop.infra.private_files import private_file
from shop.infra.probes.report import report_for_staff

urlpatterns = [
    path("api/", include("shop.api.urls")),
    path("", include("shop.storefront.urls")),
    path("webhooks/<slug:name>", webhook),  # shop-only
    path("files/", private_file, name="private_file"),
    path("health/", report_for_staff, name="health"),
    path("unavailable/<slug:outcome>/", unavailable, name="unavailable"),
    path("accounts/", include("shop.accounts.urls")),
    path("admin/", admin.site.urls),
]

# shop-only: begin
if settings.STAGING_MODE:
    urlpatterns.append(path("staging/", include("shop.staging.urls")))
# shop-only: end

handler400 = "shop.infra.error_pages.bad_request"
handler403 = "shop.infra.error_pages.forbidden"
handler404 = "shop.infra.error_pages.not_found"
handler500 = "shop.infra.error_pages.server_error"
