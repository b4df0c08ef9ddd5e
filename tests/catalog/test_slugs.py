import pytest

from shop.catalog.slugs import slug_of


@pytest.mark.parametrize(
    ("name", "slug"),
    [
        ("Nửa đêm", "nua-dem"),
        ("Nu\u031b\u0309a ĐÊM", "nua-dem"),
        ("Große Łódź, Søndag!", "grosse-lodz-sondag"),
        ("a" * 49 + " b", "a" * 49),
        ("深夜", ""),
    ],
)
def test_a_name_keeps_its_letters_in_a_web_address(name, slug):
    assert slug_of(name) == slug
