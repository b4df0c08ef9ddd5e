"""A CSV file's bytes as text."""

import io
from itertools import islice

import chardet

from .problems import BadFile, quoted

WESTERN = "cp1252"
# A guess at one of these is too often the wrong one to read a file by, but it does show that the file is not Western.
RIVALS = ["cp1250", "cp1251", "cp1253", "cp1254", "cp1258", "cp932", "gb18030"]
# A few Western words can look more like a rival's, but not this many times more.
CLEAR_LEAD = 3
SAMPLE_LINES = 500


def as_utf8(data: bytes, chosen: str, notes: list[str]) -> bytes:
    encoding = chosen or _detect(data)
    try:
        text = data.decode(encoding)
    except LookupError as error:
        raise BadFile(f"There is no encoding named {quoted(encoding)}.") from error
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BadFile(f"Line {line} is not in the encoding {encoding}.") from error
    if encoding == WESTERN and not chosen:
        notes.append("The file is not UTF-8, and was read as Windows-1252. If accents look wrong, choose its encoding.")
    return text.removeprefix("\ufeff").encode()


def open_text(utf8: bytes) -> io.TextIOWrapper:
    """Lines end as any system ends them."""
    return io.TextIOWrapper(io.BytesIO(utf8), "utf-8")


def _detect(data: bytes) -> str:
    named = (chardet.detect(data[:1000])["encoding"] or "").lower()
    if named.startswith(("utf-16", "utf-32")):
        return named
    # UTF-8 with a damaged byte would pass for Western. Reading it names the line.
    plain, in_utf8 = len(data.decode("ascii", "ignore")), len(data.decode(errors="ignore").encode())
    if in_utf8 - plain >= len(data) - in_utf8:
        return "utf-8"
    # Plain lines say nothing, and would drown the rest.
    sample = b"\n".join(islice((line for line in data.splitlines() if not line.isascii()), SAMPLE_LINES))
    guesses = chardet.detect_all(sample, ignore_threshold=True, include_encodings=[WESTERN, *RIVALS])
    western = sample.decode(WESTERN, "replace")
    alike = (each for each in guesses if sample.decode(each["encoding"] or WESTERN, "replace") == western)
    if "\ufffd" in western or not any(CLEAR_LEAD * each["confidence"] >= guesses[0]["confidence"] for each in alike):
        raise BadFile("The file's encoding is not known. Save it as “CSV UTF-8” or as XLSX, or choose its encoding.")
    return WESTERN
