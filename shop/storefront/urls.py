from django.urls import path

from . import buying, orders, paying, sales, waiting

urlpatterns = [
    path("", sales.home, name="home"),
    path("sales/<slug:slug>/", sales.sale, name="sale"),
    path("sales/<slug:slug>/buy/", buying.buy, name="buy"),
    path("sales/<slug:slug>/queue/", waiting.waiting_room, name="waiting_room"),
    path("orders/", orders.order_list, name="orders"),
    path("orders/<uuid:order_id>/", paying.order, name="order"),
    path("orders/<uuid:order_id>/back/", paying.back_from_gateway, name="back_from_gateway"),
    path("orders/<uuid:order_id>/cancel/", orders.cancel, name="cancel"),
]
