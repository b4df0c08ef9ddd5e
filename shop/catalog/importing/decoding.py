"""A CSV file's bytes as text."""

import io

from charset_normalizer import from_bytes

from .problems import BadFile, quoted

# Only these, and the first that fits. Left to choose, the library garbles short files, even some in UTF-8.
ENCODINGS = ["utf_32", "utf_16", "utf_8", "cp1252", "utf_16_le", "utf_16_be"]


def as_utf8(data: bytes, chosen: str, notes: list[str]) -> bytes:
    encoding = chosen or _detect(data)
    try:
        text = data.decode(encoding)
    except LookupError as error:
        raise BadFile(f"There is no encoding named {quoted(encoding)}.") from error
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BadFile(f"Line {line} is not in the encoding {encoding}.") from error
    if encoding == "cp1252" and not chosen:
        notes.append("The file is not UTF-8, and was read as Windows-1252. If accents look wrong, choose its encoding.")
    return text.removeprefix("\ufeff").encode()


def open_text(utf8: bytes) -> io.TextIOWrapper:
    """Lines end as any system ends them."""
    return io.TextIOWrapper(io.BytesIO(utf8), "utf-8")


def _detect(data: bytes) -> str:
    # At the usual threshold, a list that is full of signs such as ™ and ® passes for noise.
    matches = from_bytes(data, cp_isolation=ENCODINGS, threshold=1, preemptive_behaviour=False)
    if not matches:
        raise BadFile("The file's encoding is not known. Save it as “CSV UTF-8” or as XLSX, or choose its encoding.")
    return min((name for match in matches for name in match.could_be_from_charset), key=ENCODINGS.index)
