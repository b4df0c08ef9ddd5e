"""Making single-use codes, and reading one as a person has typed it."""

import re
import unicodedata

from django.utils.crypto import get_random_string

from shop.sales.models import Sale

from .models import AccessCode

# No vowel, so no words. No digit, which could pass for a letter, or make a spreadsheet read a number.
LETTERS, LENGTH = "BCDFGHJKMNPQRSTVWXZ", 12
LONGEST_TYPED = 200
MOST_AT_A_TIME = 50_000


def plain_code(text: str) -> str:
    """Case, spaces and signs do not count."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).upper())


def make_codes(sale: Sale, count: int) -> list[str]:
    codes = [get_random_string(LENGTH, LETTERS) for _ in range(count)]
    AccessCode.objects.bulk_create((AccessCode(sale_id=sale.pk, code=code) for code in codes), batch_size=5000)
    return codes
