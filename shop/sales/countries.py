"""Where a parcel can go: ISO 3166 codes and their names."""

from functools import cache

from babel import Locale

# CLDR lists these among the territories, but no address lies in them.
NOT_COUNTRIES = {"EU", "EZ", "QO", "UN", "XA", "XB", "ZZ"}


@cache
def countries() -> dict[str, str]:
    """By code, in the order of their names."""
    named = sorted(Locale("en").territories.items(), key=lambda country: country[1])
    return {code: name for code, name in named if code.isalpha() and code not in NOT_COUNTRIES}
