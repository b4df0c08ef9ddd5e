from django.contrib import admin
from django.urls import include, path

from shop.api.webhooks import webhook

urlpatterns = [
    path("api/", include("shop.api.urls")),
    path("", include("shop.storefront.urls")),
    path("webhooks/<slug:name>", webhook),
    path("accounts/", include("allauth.urls")),
    path("admin/", admin.site.urls),
]

handler400 = "shop.storefront.errors.bad_request"
handler403 = "shop.storefront.errors.forbidden"
handler404 = "shop.storefront.errors.not_found"
handler500 = "shop.storefront.errors.server_error"
