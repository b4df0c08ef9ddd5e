import pytest
from django import forms
from pytest_django.asserts import assertHTMLEqual

from shop.orders.addresses import CountrySelect


@pytest.mark.parametrize("value", [None, "", "CI", "XX", '"><b>'])
def test_the_country_list_is_what_django_would_render(value):
    countries = {"CI": "Côte d'Ivoire", "BA": "<B> & H"}
    ours, djangos = (
        widget.render("country", value, {"id": "id_country", "required": True, "disabled": False})
        for widget in (CountrySelect(countries), forms.Select(choices=[("", "Choose"), *countries.items()]))
    )
    assertHTMLEqual(ours, djangos)
