import io
import struct

import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import ExifTags, Image, ImageCms, PngImagePlugin

from shop.catalog.images.cleaning import clean_picture

from .files import picture


def cleaned(file):
    return Image.open(io.BytesIO(clean_picture(file).content))


def profile_of(space, kind, connection, **tags):
    """The least of an ICC profile that can be applied."""
    white = struct.pack(">3i", 63190, 65536, 54061)
    tags, table, body = {"wtpt": b"XYZ \0\0\0\0" + white, **tags}, b"", b""
    start = 132 + 12 * len(tags)
    for name, content in tags.items():
        table += struct.pack(">4s2I", name.encode(), start + len(body), len(content))
        body += content.ljust(-(-len(content) // 4) * 4, b"\0")
    header = struct.pack(
        ">I4xI4s4s4s12x4s28x12s48x", start + len(body), 0x02100000, kind, space, connection, b"acsp", white
    )
    return header + struct.pack(">I", len(tags)) + table + body


def xyz(*values):
    return b"XYZ \0\0\0\0" + struct.pack(">3i", *(round(value * 65536) for value in values))


GAMMA_1_8 = b"curv\0\0\0\0" + struct.pack(">IH", 1, round(1.8 * 256))
GREY = profile_of(b"GRAY", b"mntr", b"XYZ ", kTRC=GAMMA_1_8)
PRIMARIES = {
    "rXYZ": xyz(0.4361, 0.2225, 0.0139),
    "gXYZ": xyz(0.3851, 0.7169, 0.0971),
    "bXYZ": xyz(0.1431, 0.0606, 0.7141),
}
COLOUR = profile_of(b"RGB ", b"mntr", b"XYZ ", **PRIMARIES, rTRC=GAMMA_1_8, gTRC=GAMMA_1_8, bTRC=GAMMA_1_8)
# A press on which only black ink shows: lightness falls from 100 to 0, in a table of two points for each ink.
RAMP, UNIT = bytes(range(256)), struct.pack(">9i", *(65536 * (n % 4 == 0) for n in range(9)))
INKS = b"mft1\0\0\0\0\4\3\2\0" + UNIT + RAMP * 4 + bytes([255, 128, 128, 0, 128, 128]) * 8 + RAMP * 3
PRESS = profile_of(b"CMYK", b"prtr", b"Lab ", A2B0=INKS)


@pytest.mark.parametrize(
    ("mode", "colour", "kind", "profile", "expected"),
    [
        *(("L", 128, kind, GREY, (146,) * 3) for kind in ("JPEG", "PNG", "WEBP", "HEIF", "AVIF")),
        *(("RGB", (128,) * 3, kind, COLOUR, (146,) * 3) for kind in ("JPEG", "HEIF", "AVIF")),
        ("LA", (128, 100), "PNG", GREY, (146, 146, 146, 100)),
        ("RGBA", (128, 128, 128, 100), "PNG", COLOUR, (146, 146, 146, 100)),
        ("I;16", 257 * 128, "PNG", GREY, (146,) * 3),
        ("CMYK", (255, 0, 0, 128), "JPEG", PRESS, (119,) * 3),
        ("L", 128, "JPEG", None, (128,) * 3),
        ("L", 128, "JPEG", GREY[:140], (128,) * 3),
        ("RGB", (200, 0, 0), "JPEG", GREY, (200, 0, 0)),
        ("RGB", (0, 200, 0), "JPEG", GREY, (0, 200, 0)),
        ("RGB", (200, 0, 0), "JPEG", PRESS, (200, 0, 0)),
    ],
    ids=lambda value: "profile" if isinstance(value, bytes) else None,
)
def test_a_profile_is_applied_unless_it_is_damaged_or_for_other_colours(mode, colour, kind, profile, expected):
    file = picture(Image.new(mode, (64, 64), colour), kind, icc_profile=profile)
    assert cleaned(file).getpixel((9, 9)) == pytest.approx(expected, abs=2)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "HEIF", "AVIF"])
def test_a_phones_photo_is_turned_upright_and_says_nothing_of_where_it_was_taken(kind):
    photo = Image.new("RGB", (200, 100), "blue")
    photo.paste("red", (0, 0, 100, 100))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.IFD.GPSInfo] = 6, {ExifTags.GPS.GPSMapDatum: "secret"}
    (words := PngImagePlugin.PngInfo()).add_text("Comment", "secret")
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    file = picture(
        photo, kind, exif=exif.tobytes(), comment="secret", xmp=b"secret", pnginfo=words, icc_profile=profile
    )
    assert b"secret" in file.read()

    image = cleaned(file)
    assert (image.size, image.getpixel((50, 10))[0] > 200, image.getpixel((50, 190))[2] > 200) == ((100, 200), 1, 1)
    assert b"secret" not in clean_picture(file).content
    assert (dict(image.getexif()), "icc_profile" in image.info) == ({}, False)


@pytest.mark.parametrize(
    ("image", "kind", "pixel"),
    [
        (Image.new("RGBA", (4, 4), (9, 9, 9, 100)), "PNG", (9, 9, 9, 100)),
        (Image.new("I;16", (4, 4), 257 * 100), "PNG", (100, 100, 100)),
        (Image.new("CMYK", (4, 4), (0, 0, 0, 0)), "JPEG", (255, 255, 255)),
        (Image.new("1", (4, 4), 1), "PNG", (255, 255, 255)),
    ],
)
def test_colours_and_transparency_survive(image, kind, pixel):
    assert cleaned(picture(image, kind)).getpixel((1, 1)) == pixel


def test_a_large_photo_is_kept_no_larger_than_a_screen_needs():
    assert cleaned(picture(Image.new("L", (6000, 300)), "JPEG")).size == (2400, 120)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"<svg xmlns='http://www.w3.org/2000/svg'/>", "not a JPEG, PNG, WebP, HEIC or AVIF"),
        (lambda: picture(kind="TIFF").read(), "not a JPEG, PNG, WebP, HEIC or AVIF"),
        (lambda: picture(kind="HEIF").read()[:-20], "cut short|not a JPEG"),
        (lambda: picture(kind="AVIF").read()[:-20], "cut short|not a JPEG"),
        (lambda: picture(kind="JPEG").read()[:-900], "cut short"),
        (lambda: picture(Image.new("1", (5001, 5000))).read(), "may have 25 megapixels"),
        (lambda: picture().read().ljust(15 * 2**20 + 1), "may have 15 MB"),
    ],
)
def test_a_file_is_judged_by_what_is_in_it(content, cause):
    with pytest.raises(ValidationError, match=cause):
        clean_picture(SimpleUploadedFile("photo.jpg", content(), "image/jpeg"))
