"""A name as part of a web address. In the admin, `dashboard/slug.js` does the same as it is typed."""

from django.utils.text import slugify

# These are not a plain letter with an accent, so Django would drop them.
LETTERS = str.maketrans({"đ": "d", "ð": "d", "ı": "i", "ł": "l", "ø": "o", "æ": "ae", "œ": "oe", "þ": "th"})  # noqa: RUF001


def slug_of(name: str, *, longest: int = 50) -> str:
    """“Nửa đêm” is `nua-dem`. It is empty for a name with no Latin letter and no digit."""
    return slugify(name.casefold().translate(LETTERS))[:longest].strip("-_")
