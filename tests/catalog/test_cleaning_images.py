import io

import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import ExifTags, Image, ImageCms, PngImagePlugin

from shop.catalog.images.cleaning import clean_picture

from .files import picture


def cleaned(file):
    return Image.open(io.BytesIO(clean_picture(file).content))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_phones_photo_is_turned_upright_and_says_nothing_of_where_it_was_taken(kind):
    photo = Image.new("RGB", (200, 100), "blue")
    photo.paste("red", (0, 0, 100, 100))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.IFD.GPSInfo] = 6, {ExifTags.GPS.GPSMapDatum: "secret"}
    (words := PngImagePlugin.PngInfo()).add_text("Comment", "secret")
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    file = picture(photo, kind, exif=exif, comment="secret", xmp=b"secret", pnginfo=words, icc_profile=profile)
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
        (lambda: b"<svg xmlns='http://www.w3.org/2000/svg'/>", "not a JPEG, PNG or WebP"),
        (lambda: picture(kind="TIFF").read(), "not a JPEG, PNG or WebP"),
        (lambda: picture(kind="JPEG").read()[:-900], "cut short"),
        (lambda: picture(Image.new("1", (5001, 5000))).read(), "may have 25 megapixels"),
        (lambda: picture().read().ljust(15 * 2**20 + 1), "may have 15 MB"),
    ],
)
def test_a_file_is_judged_by_what_is_in_it(content, cause):
    with pytest.raises(ValidationError, match=cause):
        clean_picture(SimpleUploadedFile("photo.jpg", content(), "image/jpeg"))
