import pytest

from .files import read


def prices(*texts):
    result = read("sku;price\n" + "".join(f"{number};{text}\n" for number, text in enumerate(texts)))
    return result if isinstance(result, str) else [row[4] for row in result]


@pytest.mark.parametrize(
    ("currency", "texts", "amounts"),
    [
        ("USD", ["12.5", "12,50", "$ 12.50", "12.50 usd", "US$12.50", "1.25E+01"], [1250] * 6),
        ("USD", ["1,234.50", "1.234,50", "1\xa0234,5", "1'234.50", "\uff11234.5"], [123450] * 5),
        ("USD", ["0", ".5", "12,-", "1,23,456.00"], [0, 50, 1200, 12345600]),
        ("USD", ["1,250", "9.99"], [125000, 999]),
        ("USD", ["1.250", "9,99"], [125000, 999]),
        ("USD", ["12.500", "1299.000"], [1250, 129900]),
        ("VND", ["150.000", "150,000", "150.000 ₫", "150000đ", "150 000 VNĐ"], [150000] * 5),
        ("VND", ["1.500.000", "150.000"], [1500000, 150000]),
        ("VND", ["150000.00"], [150000]),
        ("KWD", ["1.250"], [1250]),
        ("XOF", ["F CFA 500", "500 F\u202fCFA"], [500, 500]),
        ("XCG", ["Cg.5", "5,00 Cg."], [500, 500]),
        ("CAD", ["$5", "CA$5"], [500, 500]),
    ],
)
def test_prices_read_as_people_write_them(settings, currency, texts, amounts):
    settings.CURRENCY = currency
    assert prices(*texts) == amounts


@pytest.mark.parametrize(
    ("currency", "texts", "cause"),
    [
        ("USD", ["1,250"], "could mean 1250 or 1.25"),
        ("USD", ["1.250", "9.99"], "could mean 1250 or 1.25"),
        ("USD", ["1,250", "9.99", "9,99"], "could mean"),
        ("USD", ["12.505", "9.99"], "too many decimals"),
        ("VND", ["12.50"], "VND has none"),
        ("USD", ["€12"], "not an amount in the shop's currency"),
        ("USD", ["12k"], "not an amount in the shop's currency"),
        ("USD", ["-1"], "below zero"),
        ("USD", ["(1.00)"], "below zero"),
        ("USD", ["1" + "0" * 30], "above the highest"),
        ("VND", ["1.23E+07"], "may have lost digits"),
        *[("USD", [text], "not a number") for text in ["NaN", "1.2.3", "12 50", "1e3", ".", "10-12"]],
    ],
)
def test_a_doubtful_price_is_refused_with_the_cause(settings, currency, texts, cause):
    settings.CURRENCY = currency
    problem = prices(*texts)
    assert problem.startswith(f"Line 2: The price “{texts[0]}”")
    assert cause in problem


def test_a_column_of_currencies_must_agree_with_the_shop():
    problems = read("sku,price,currency\nA,1,USD\nB,1,EUR\n")
    assert problems == "Line 3: The currency “EUR” is not the shop's, USD."
