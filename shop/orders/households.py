"""Find the addresses that lead to one door, however they are spelled."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from typing import NamedTuple

from . import postal

# Words that say what kind of place follows, and that people abbreviate or leave out.
_FILLERS = """
    apartment appt apt flat floor fl unit suite ste room rm number no nr building bldg the of
    street st str road rd avenue ave av boulevard blvd drive dr lane ln court ct place pl terrace ter way highway hwy
    square sq crescent cres circle cir parkway pkwy saint so nha duong pho ngo hem rue calle via
"""
FILLERS = frozenset(_FILLERS.split())
_NUMBERS = ["one first", "two second", "three third", "four fourth", "five fifth", "six sixth", "seven seventh"]
_NUMBERS += ["eight eighth", "nine ninth", "ten tenth", "eleven eleventh", "twelve twelfth"]
SHORT = {word: str(number) for number, words in enumerate(_NUMBERS, 1) for word in words.split()}
SHORT |= {"north": "n", "south": "s", "east": "e", "west": "w"}
LONG_ENOUGH_FOR_A_TYPO = 6


class Place(NamedTuple):
    country: str
    region: str
    city: str
    postal_code: str
    line1: str
    line2: str


def group_by_door[Key: Hashable](places: Mapping[Key, Place]) -> list[list[Key]]:
    """Groups of two or more. The area and the house's and flat's numbers must match, and the street nearly."""
    by_numbers: dict[Hashable, dict[tuple[str, ...], list[Key]]] = defaultdict(lambda: defaultdict(list))
    for key, place in places.items():
        numbers, words = _read(f"{place.line1} {place.line2}")
        by_numbers[place.country, _area(place), numbers][words].append(key)
    groups = (
        [key for street in alike for key in streets[street]]
        for streets in by_numbers.values()
        for alike in _alike(list(streets))
    )
    return [group for group in groups if len(group) > 1]


def _area(place: Place) -> str:
    if "postal_code" in postal.country(place.country).required:
        code = postal.plain(place.postal_code)
        return code[:5] if place.country == "US" else code
    return postal.plain(place.region or place.city)


def _read(text: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The numbers and single letters, which tell neighbours apart, and the other words."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("đ", "d"))
    text = "".join(each for each in letters if unicodedata.category(each) not in {"Mn", "Cf"})
    text = re.sub(r"['\u2019]|(?<=\b\w)\.(?=\w\b)|(?<=\d)(st|nd|rd|th)\b|(strasse|str)\b", "", text)
    numbers, words = [], []
    for token in re.findall(r"\d+|[^\W\d_]+", text):
        token = SHORT.get(token, token).lstrip("0") or "0"
        if token.isdecimal() or (len(token) == 1 and token.isascii()):
            numbers.append(token)
        elif token not in FILLERS:
            words.append(token)
    return tuple(sorted(numbers)), tuple(words)


def _alike(streets: list[tuple[str, ...]]) -> list[set[tuple[str, ...]]]:
    """By shared spellings, since comparing every pair would take minutes in a large city."""
    groups = {street: {street} for street in streets}
    if len(streets) > 1:
        first_with = {spelling: street for street in streets for spelling in _spellings(street)}
        for street in streets:
            for spelling in _near_spellings(street):
                if spelling.startswith("~"):
                    first_with.setdefault(spelling, street)
                ours, theirs = groups[street], groups[first_with.get(spelling, street)]
                if ours is not theirs:
                    theirs |= ours
                    groups.update(dict.fromkeys(ours, theirs))
    return list({id(group): group for group in groups.values()}.values())


def _spellings(words: tuple[str, ...]) -> set[str]:
    return {"".join(words), "".join(sorted(words))}


def _near_spellings(words: tuple[str, ...]) -> Iterator[str]:
    """Less a word or a letter. Those marked with ~ match each other, which finds a wrong or swapped letter too."""
    yield from _spellings(words)
    for gap in range(len(words) if len(words) > 1 else 0):
        yield from _spellings(words[:gap] + words[gap + 1 :])
    letters = "".join(words)
    for gap in range(len(letters)):
        yield (shorter := letters[:gap] + letters[gap + 1 :])
        if len(letters) >= LONG_ENOUGH_FOR_A_TYPO:
            yield f"~{shorter}"
