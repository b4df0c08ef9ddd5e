import pytest
from django import forms
from pytest_django.asserts import assertHTMLEqual

from shop.orders.addresses import LongSelect


@pytest.mark.parametrize("value", [None, "", "CI", "XX", '"><b>'])
def test_the_country_list_is_what_django_would_render(value):
    options = {"choices": [("", "Choose"), ("CI", "Côte d'Ivoire"), ("BA", "<B> & H")], "attrs": {"autocomplete": "x"}}
    ours, djangos = (
        widget(**options).render("country", value, {"id": "id_country", "required": True, "disabled": False})
        for widget in (LongSelect, forms.Select)
    )
    assertHTMLEqual(ours, djangos)
