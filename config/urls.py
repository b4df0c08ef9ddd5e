from django.contrib import admin
from django.urls import include, path

from shop.api.webhooks import webhook
from shop.infra.probes.report import report_for_staff

urlpatterns = [
    path("api/", include("shop.api.urls")),
    path("", include("shop.storefront.urls")),
    path("webhooks/<slug:name>", webhook),
    path("health/", report_for_staff, name="health"),
    path("accounts/", include("allauth.urls")),
    path("admin/", admin.site.urls),
]

handler400 = "shop.storefront.errors.bad_request"
handler403 = "shop.storefront.errors.forbidden"
handler404 = "shop.storefront.errors.not_found"
handler500 = "shop.storefront.errors.server_error"
