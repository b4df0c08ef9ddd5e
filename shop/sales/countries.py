"""Where a parcel can go: ISO 3166 codes and their names."""

import unicodedata
from functools import cache

from babel import Locale
from django.utils.translation import get_language, to_locale

# CLDR lists these among the territories, but no address lies in them.
NOT_COUNTRIES = {"EU", "EZ", "QO", "UN", "XA", "XB", "ZZ"}


def countries() -> dict[str, str]:
    """By code, in the order of their names in the active language."""
    return _countries(get_language() or "en")


@cache
def _countries(language: str) -> dict[str, str]:
    named = sorted(Locale.parse(to_locale(language)).territories.items(), key=lambda country: _letters(country[1]))
    return {code: name for code, name in named if code.isalpha() and code not in NOT_COUNTRIES}


def _letters(name: str) -> str:
    """Without accents, so that Áo comes among the As. Đ is a letter of its own, after D."""
    parts = unicodedata.normalize("NFD", name.lower().replace("đ", "d~"))
    return "".join(part for part in parts if not unicodedata.combining(part))
