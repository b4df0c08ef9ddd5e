import pytest

from shop.orders import postal
from shop.orders.addresses import AddressForm
from shop.orders.models import Address
from shop.sales.countries import countries
from shop.sales.models import Sale
from tests.support.api import problem
from tests.support.selling import make_sale

from .buyers import BERLIN, LEEDS, QUEBEC, SYDNEY, TEXAS, Buyer

TOKYO = TEXAS | {"country": "JP", "city": "Setagaya", "region": "Tokyo", "postal_code": "154-0023"}


def form_for(address, **sale):
    return AddressForm(address, sale=Sale(**sale))


@pytest.mark.parametrize(
    ("address", "field", "typed", "kept"),
    [
        (TEXAS, "region", " texas ", "TX"),
        (TEXAS, "region", "US-TX", "TX"),
        (SYDNEY, "region", "n.s.w.", "NSW"),
        (QUEBEC, "region", "Québec", "QC"),
        (TOKYO, "region", "tokyo", "東京都"),
        (LEEDS, "region", "TX", ""),
        (TEXAS, "postal_code", "78701\u20131234", "78701-1234"),
        (QUEBEC, "postal_code", "h3z\u00a0 2y7", "H3Z 2Y7"),
        (TOKYO, "postal_code", "〒\uff11\uff15\uff14-0023", "154-0023"),
        (BERLIN | {"country": "CH"}, "postal_code", "CH-8001", "8001"),
        (BERLIN | {"country": "HK", "region": "Kowloon"}, "postal_code", "000000", ""),
        (BERLIN | {"country": "SG", "postal_code": "546080"}, "city", "", ""),
        (TEXAS, "phone", "(512) 555-0123", "+15125550123"),
        (TEXAS, "phone", "512 555 0123 ext. 12", "+15125550123 x12"),
        (SYDNEY, "phone", "0412 345 678", "+61412345678"),
        (SYDNEY, "phone", "+44 20 7946 0958", "+442079460958"),
    ],
)
def test_a_part_is_read_however_it_is_typed(address, field, typed, kept):
    form = form_for(address | {field: typed})
    assert form.errors == {}
    assert getattr(form.instance, field) == kept


@pytest.mark.parametrize(
    ("address", "field", "typed", "says"),
    [
        (TEXAS, "region", "", "needs this"),
        (SYDNEY, "region", "TX", "such as ACT"),
        (TEXAS, "region", "-", "no such place"),
        (LEEDS, "postal_code", "", "needs this"),
        (TEXAS, "postal_code", "7870", "looks like 7"),
        (TEXAS, "postal_code", "02138", "in Texas"),
        (BERLIN, "postal_code", "\u0661\u0660\u0661\u0661\u0665", "looks like"),
        (TEXAS, "phone", "555", "not a phone number"),
        (TEXAS, "phone", "call me", "not a phone number"),
    ],
)
def test_an_address_that_cannot_be_delivered_to_names_the_part(address, field, typed, says):
    errors = form_for(address | {field: typed}).errors
    assert list(errors) == [field]
    assert says in errors[field][0]


def test_every_country_has_rules_that_know_its_regions_and_its_own_example():
    for code, name in countries().items():
        rules = postal.country(code)
        assert all(rules.region_code(region) == region for region in rules.regions)
        assert all(rules.region_code(label) for label in rules.regions.values())
        if rules.code and (example := rules.example_postal_code()):
            assert rules.postal_code(example), code
        assert Address(**TEXAS | {"country": code}).lines[-1] == name


@pytest.mark.parametrize(
    "place",
    [
        "BR|São Paulo|01310-100",
        "CN|Beijing Shi|100000",
        "ES|Madrid|28001",
        "IC||35001",
        "IN|Maharashtra|400 001",
        "IT|Roma|00184",
        "KR|Seoul|03051",
        "MX|Ciudad de México|06600",
        "NL||1012js",
        "TH|Bangkok|10110",
        "TR|istanbul|34000",
        "VN||",
    ],
)
def test_real_places_pass(place):
    parts = dict(zip(("country", "region", "postal_code"), place.split("|"), strict=True))
    assert form_for(TEXAS | parts).errors == {}


def test_each_part_is_one_line_on_a_label():
    form = form_for(TEXAS | {"name": "A\r\nBuyer", "line1": "1\tHigh\u2028Street\x1b", "line2": "4\u3000B"})
    assert (form.errors, form.instance.lines[:3]) == ({}, ["A Buyer", "1 High Street", "4\u3000B"])
    assert list(form_for(TEXAS | {"name": "\x07"}).errors) == ["name"]


def test_an_address_is_laid_out_as_its_country_does_and_loses_nothing():
    assert Address(**TEXAS).lines == ["A Buyer", "1 High Street", "Austin TX 78701", "United States"]
    assert Address(**BERLIN).lines[2] == "10115 Berlin"
    assert Address(**TOKYO | {"region": "東京都"}).lines[2:] == ["Setagaya", "Tokyo", "154-0023", "Japan"]
    assert "00000" in Address(**BERLIN | {"country": "AE", "postal_code": "00000"}).lines


def test_the_api_refuses_what_the_country_or_the_sale_needs(till):
    make_sale(stock=1, needs_phone=True)
    buyer = Buyer()
    refused = buyer.start(TEXAS | {"region": ""})
    assert (problem(refused), set(refused.json()["errors"])) == ((422, "invalid"), {"address.region", "address.phone"})
    buyer.page(TEXAS | {"phone": "512-555-0123"})
    assert Address.objects.values_list("region", "phone").get() == ("TX", "+15125550123")
