from django.urls import path

from . import access, basket_pages, branding, buying, entries, languages, orders, pages, paying, sales, waiting

urlpatterns = [
    # Routes are tried in turn, so the steps of a purchase come first.
    path("basket/", basket_pages.basket, name="basket"),
    path("orders/<uuid:order_id>/", paying.order, name="order"),
    path("sales/<slug:slug>/basket/", basket_pages.add, name="add_to_basket"),
    path("sales/<slug:slug>/buy/", buying.buy, name="buy"),
    path("", sales.home, name="home"),
    path("sales/<slug:slug>/", sales.sale, name="sale"),
    path("sales/<slug:slug>/preview/", sales.preview, name="sale_preview"),
    path("sales/<slug:slug>/access/", access.access, name="access"),
    path("sales/<slug:slug>/queue/", waiting.waiting_room, name="waiting_room"),
    path("sales/<slug:slug>/queue/ticket/", waiting.ticket, name="ticket"),
    path("sales/<slug:slug>/queue/draw/<int:part>/", waiting.draw, name="draw"),
    path("sales/<slug:slug>/queue/place/", waiting.own_place, name="own_place"),
    *entries.urlpatterns,
    path("orders/", orders.order_list, name="orders"),
    path("orders/<uuid:order_id>/back/", paying.back_from_gateway, name="back_from_gateway"),
    path("orders/<uuid:order_id>/address/", paying.change_address, name="change_address"),
    path("orders/<uuid:order_id>/cancel/", orders.cancel, name="cancel"),
    path("pages/<slug:kind>/", pages.page, name="page"),
    path("pages/<slug:kind>/<int:version>/", pages.page, name="page_version"),
    path("language/<slug:code>/", languages.switch, name="switch_language"),
    path("favicon.ico", branding.favicon, name="favicon"),
    path(
        "brand/colours.css",
        branding.brand_file,
        {"template": "storefront/brand/colours.css", "content_type": "text/css"},
        name="brand_colours",
    ),
    path(
        "brand/logo.svg",
        branding.brand_file,
        {"template": "storefront/brand/logo.svg", "content_type": "image/svg+xml"},
        name="brand_logo",
    ),
]
