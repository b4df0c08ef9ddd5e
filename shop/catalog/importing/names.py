"""What shops call their columns. To read another export, add its names here."""

import re
import unicodedata

from babel.numbers import is_currency

# Patterns for a title in lower case, without its spaces and signs. People may choose these columns themselves.
NAMES = {
    "sku": "(variant|product|item)?sku|productcodesku|mãsku",
    "name": "(product|item)?(name|title)|product|tên(sảnphẩm)?",
    "variant": "variant(name|title)?|variation(name)?|phânloại",
    "description": "(product|item)?description(html)?|body(html)?|plaindescription|môtả",
    "price": "(variant|regular|list|product)?price|pricetaxincluded|giá(bán)?",
}
# These count only if none of the above is there.
LESSER_NAMES = {
    "sku": "reference|(product|item)code|(item|article)number",
    "price": "(unit|retail|base|selling)price",
}
# The columns that show how rows belong together, and a few others. A pattern wins over those after a space.
SHAPES = {
    "currency": "currency(code)? (?!.*(cost|rate)).*currency.*|tiềntệ|währung|devise|moneda",
    "summary": "(product)?shortdescription|summary",
    "handle": "(url|product)?handle(id)?|itemgroupid",
    "id": "id",
    "parent": "parent(sku|id|productid)?",
    "children": "configurablevariations",
    "kind": "itemtype|item|fieldtype type producttype",
    "surcharge": "surcharge",
    "options": "options|optionvalues",  # All of a variant's, in one cell.
}
# Of each of these, all are read.
SERIES = {
    "option": r"(variant)?option(\d+value|value\d+)|productoption(description|choices)\d+",
    "attribute": r"attribute\d+values?",
    "choices": r"variation\d+values",  # What a buyer may choose, with no row for each.
    "trait": "size|colou?r|kích(cỡ|thước)|màu(sắc)?",
    "picture": "(?!.*(alt|label|description|title|caption|path|name)).*(image|picture|photo|thumbnail|assets|media).*",
}
ANY_PRICE = "(?!date|.*(measure|type|view|show|labels?$)).*(price|giá|preis|prix|precio|prezzo|preço|msrp).*"
COST = ".*(cost|wholesale|purchase|buying).*"

_PRICE_IN = re.compile(r"(.+?)[\s_(\[]+(?:in )?([a-z]{3}|[$€£¥₫])[)\]]?")


def word_of(title: str) -> str:
    """A title as the patterns take it. “Price (USD)” is `price`."""
    match = _price_in(title)
    return _bare(match[1] if match else _plain(title))


def currencies_in(title: str) -> list[str]:
    if match := _price_in(title):
        return [match[2].upper()]
    return [each for each in re.findall(r"(?<![^\W_])[A-Z]{3}(?![^\W_])|[$€£¥₫]", title) if _is_currency(each)]


def _price_in(title: str) -> re.Match[str] | None:
    match = _PRICE_IN.fullmatch(_plain(title))
    is_price = match and re.fullmatch(f"{NAMES['price']}|{LESSER_NAMES['price']}", _bare(match[1]))
    return match if match and is_price and _is_currency(match[2]) else None


def _is_currency(sign: str) -> bool:
    return len(sign) == 1 or is_currency(sign.upper())


def _plain(title: str) -> str:
    return unicodedata.normalize("NFKC", title[:100]).strip().casefold()


def _bare(text: str) -> str:
    return re.sub(r"[\W_]", "", text)
