from django.urls import path, re_path

from . import views
from .gateway import payment_page
from .sales import RUN, slug_pattern

SALE = f"^load/sales/(?P<slug>{slug_pattern()})"

urlpatterns = [
    path("pay/<slug:reference>", payment_page),
    path("load/check", views.check),
    re_path(rf"{SALE}\Z", views.make_sale),
    re_path(rf"{SALE}/buyers\Z", views.make_buyers),
    re_path(rf"{SALE}/audit\Z", views.audit),
    path("load/clear", views.clear),
    re_path(rf"^load/clear/(?P<run>{RUN})\Z", views.clear),
]
