"""Which encoding a CSV file is in. Most say so, or prove it; of the rest, only Western text is taken on trust."""

import codecs
import io
import re

from .problems import BadFile, quoted

_BOMS = [
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
]
# What other code pages, and UTF-8 with a stray byte, look like when they are read as Windows-1252.
_NOT_WESTERN = re.compile(
    r"""
    [^\0-\x7f À-Ï Ñ-Ü ß-ï ñ-ü œŒ €£¥¢ °±²³µ·©®™§ºª¼½¾ «»¡¿“”„…• \xa0\u2013\u2014\u2018\u2019]  # Rare in the West.
    | [À-ü]{3}                  # Cyrillic, Greek, Chinese …
    | [ÂÃ][\xa0-¿] | â€         # UTF-8
    | [a-z][À-ÖØ-Ü]             # A capital inside a word.
    | [aeiouyâêôãõ][ìò]         # Vietnamese tones.
    | [£¥±³¼½¾][a-zà-ü]{2} | [a-z][³¿¾][a-zà-ü]  # Polish and Czech letters.
    """,
    re.VERBOSE,
)


def find_encoding(data: bytes, chosen: str, notes: list[str]) -> str:
    declared = next((name for bom, name in _BOMS if data.startswith(bom)), "")
    if encoding := declared or chosen or _wide_encoding(data):
        if line := _first_bad_line(data, encoding):
            raise BadFile(f"Line {line} is not in the encoding {encoding.removesuffix('-sig')}.")
        return encoding
    if not (line := _first_bad_line(data, "utf-8")):
        return "utf-8"
    text = data.decode("cp1252", "replace")
    if _NOT_WESTERN.search(text):
        raise BadFile(
            f"Line {line} is not UTF-8, and the file does not say which encoding it is in. "
            "Save it as “CSV UTF-8” or as XLSX, or choose its encoding."
        )
    notes.append(f"The file is not UTF-8, and was read as Windows-1252. Check the accents, as on line {line}.")
    return "cp1252"


def open_text(data: bytes, encoding: str, errors: str = "strict") -> io.TextIOWrapper:
    """Decodes as it goes. Lines end as any system ends them."""
    return io.TextIOWrapper(io.BytesIO(data), encoding, errors)


def _wide_encoding(data: bytes) -> str:
    """In UTF-16, every other byte of a comma or a Latin letter is zero."""
    start = data[:2000]
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if max(even, odd) <= len(start) / 8 or min(even, odd) > max(even, odd) / 4:
        return ""
    return "utf-16-be" if even > odd else "utf-16-le"


def _first_bad_line(data: bytes, encoding: str) -> int | None:
    try:
        text = open_text(data, encoding)
        while text.read(2**20):
            pass
    except LookupError as error:
        raise BadFile(f"There is no encoding named {quoted(encoding)}.") from error
    except UnicodeError:
        lines = open_text(data, encoding, "replace")
        return next((number for number, line in enumerate(lines, 1) if "\ufffd" in line), 1)
    return None
