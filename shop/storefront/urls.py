from django.urls import path

from . import buying, orders, sales

urlpatterns = [
    path("", sales.home, name="home"),
    path("sales/<slug:slug>/", sales.sale, name="sale"),
    path("sales/<slug:slug>/buy/", buying.buy, name="buy"),
    path("orders/", orders.order_list, name="orders"),
    path("orders/<uuid:order_id>/", orders.order, name="order"),
    path("orders/<uuid:order_id>/cancel/", orders.cancel, name="cancel"),
]
