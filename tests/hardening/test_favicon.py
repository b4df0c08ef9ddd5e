def test_the_address_where_browsers_look_for_an_icon_leads_to_the_logo(client):
    response = client.get("/favicon.ico", follow=True)
    assert (response.status_code, response["Content-Type"]) == (200, "image/svg+xml")


def test_a_shops_own_logo_is_its_icon(client, settings):
    settings.SHOP_LOGO = "admin/img/icon-yes.svg"
    assert client.get("/favicon.ico").url.startswith("/static/admin/img/icon-yes.")
