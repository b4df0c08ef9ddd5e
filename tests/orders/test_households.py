import pytest

from shop.orders.households import Place, group_by_door


def texas(line1, line2="", code="78701"):
    return Place("US", "TX", "Austin", code, line1, line2)


def hanoi(line1, city="Hà Nội"):
    return Place("VN", "", city, "", line1, "")


def berlin(line1):
    return Place("DE", "", "Berlin", "10115", line1, "")


HOME = texas("12 North Congress Avenue", "Apartment 4B")
SAME = [
    (HOME, texas("12 n. congress ave., apt #4-b", code="78701-1234")),
    (HOME, texas("Unit 4 B", "012 N Congress")),
    (HOME, texas("Twelve N Congres Ave Ste 4B")),
    (HOME, texas("12 N Cnogress Ave 4B")),
    (HOME, texas("XYZ 12 N Congress Ave 4B")),
    (HOME, texas("\uff11\uff12 N Con\u200bgress Ave 4B")),
    (texas("5 First St"), texas("5 1st Street")),
    (texas("P.O. Box 7"), texas("PO BOX 7")),
    (texas("9 O'Neil Rd"), texas("9 Oneil Road")),
    (hanoi("Số 1 Phố Huế"), hanoi("1 hue", "Hanoi")),
    (hanoi("8 Đường Trần Phú"), hanoi("8 TranPhu")),
    (berlin("Müllerstraße 5"), berlin("Mullerstr. 5")),
]
NEIGHBOURS = [
    (HOME, texas("12 North Congress Avenue", "Apartment 4C")),
    (HOME, texas("14 North Congress Avenue", "Apartment 4B")),
    (HOME, texas("12 South Congress Avenue", "Apartment 4B")),
    (HOME, texas("12 North Lamar Avenue", "Apartment 4B")),
    (HOME, HOME._replace(postal_code="78702")),
    (texas("3 Oak St"), texas("3 Elm St")),
    (hanoi("8 Trần Phú"), hanoi("8 Trần Hưng Đạo")),
]


@pytest.mark.parametrize("pair", SAME)
def test_two_spellings_of_one_address_are_grouped(pair):
    for places in (pair, pair[::-1]):
        assert [sorted(group) for group in group_by_door(dict(enumerate(places)))] == [[0, 1]]


@pytest.mark.parametrize("pair", NEIGHBOURS)
def test_neighbours_are_not(pair):
    assert group_by_door(dict(enumerate(pair))) == []
