"""How each country writes an address, from google-i18n-address."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from itertools import zip_longest
from typing import Any

import i18naddress

# The library's names for the parts that differ by country, and ours.
PARTS = {"city": "city", "country_area": "region", "postal_code": "postal_code"}


@dataclass(frozen=True)
class Country:
    code: str
    parts: frozenset[str]  # Those of PARTS that its addresses have.
    required: frozenset[str]
    rows: list[list[str]]  # Their order on a parcel.
    region_kind: str  # Such as "state" or "prefecture".
    regions: dict[str, str]  # Names by the post's code, if the library lists them.
    latin_regions: dict[str, str]  # For those whose code is in another script.
    spellings: dict[str, str]
    postal_code_kind: str
    postal_code_prefix: str

    def region_code(self, text: str) -> str | None:
        """From a code or a name, however it is typed. Any text will do in a country with no list."""
        return self.spellings.get(plain(text)) if self.regions else text

    def postal_code(self, text: str, region: str = "") -> str | None:
        """Tidied, or None if there is no such code in the country or region."""
        patterns, _examples = _postal_codes(self.code, region if region in self.regions else "")
        code = re.sub(r"\s+", " ", unicodedata.normalize("NFKC", text).upper().lstrip("〒").strip())
        code = "".join("-" if unicodedata.category(each) == "Pd" else each for each in code)
        for candidate in (code, code.removeprefix(self.postal_code_prefix).strip(), code.replace(" ", "")):
            if candidate.isascii() and all(pattern.match(candidate) for pattern in patterns):
                return candidate
        return None

    def example_postal_code(self, region: str = "") -> str:
        _patterns, examples = _postal_codes(self.code, region if region in self.regions else "")
        return examples[0] if examples else ""


@cache
def country(code: str) -> Country:
    """`code` is one of `countries()`, or empty. Where the library knows nothing, only the city is required."""
    try:
        rules = i18naddress.get_validation_rules({"country_code": code}) if code else None
    except ValueError:
        rules = None
    if rules is None:
        rows = [["city"], ["region", "postal_code"]]
        return Country("", frozenset(PARTS.values()), frozenset({"city"}), rows, "", {}, {}, {}, "", "")

    data = i18naddress.load_validation_data(code)[code] if "country_area" in rules.allowed_fields else {}
    keys, names, latin_names, iso_codes = (_column(data, each) for each in ("keys", "names", "lnames", "isoids"))
    spellings: dict[str, str] = {}
    regions, latin_regions = {}, {}
    for key, name, latin_name, iso_code in zip_longest(keys, names, latin_names, iso_codes, fillvalue=""):
        if latin_name and not plain(key).isascii():
            latin_regions[key] = latin_name
        regions[key] = latin_regions.get(key) or name or key
        spellings |= {plain(each): key for each in (iso_code, f"{code}-{iso_code}") if iso_code}
    spellings |= {plain(name): key for key, name in rules.country_area_choices if key in regions}
    spellings |= {plain(key): key for key in regions}
    order = i18naddress.get_field_order({"country_code": code}, latin=True)
    return Country(
        code=code,
        parts=frozenset(ours for theirs, ours in PARTS.items() if theirs in rules.allowed_fields),
        required=frozenset(ours for theirs, ours in PARTS.items() if theirs in rules.required_fields),
        rows=[[PARTS[part] for part in row if part in PARTS] for row in order],
        region_kind=rules.country_area_type,
        regions=regions,
        latin_regions=latin_regions,
        spellings=spellings,
        postal_code_kind=rules.postal_code_type,
        postal_code_prefix=rules.postal_code_prefix,
    )


@cache
def _postal_codes(code: str, region: str) -> tuple[list[re.Pattern[str]], list[str]]:
    """Cached, since the library reads the country's file on every call."""
    rules = i18naddress.get_validation_rules({"country_code": code, "country_area": region})
    return rules.postal_code_matchers, rules.postal_code_examples


def _column(data: dict[str, Any], name: str) -> list[str]:
    return str(data[f"sub_{name}"]).split("~") if f"sub_{name}" in data else []


def plain(text: str) -> str:
    """Without case, accents, spaces or punctuation."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("đ", "d").replace("\u0131", "i"))
    return "".join(each for each in letters if each.isalnum())
