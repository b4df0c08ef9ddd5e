from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("api/", include("shop.api.urls")),
    path("", include("shop.storefront.urls")),
    path("accounts/", include("allauth.urls")),
    path("admin/", admin.site.urls),
]

handler404 = "shop.storefront.errors.not_found"
handler500 = "shop.storefront.errors.server_error"
