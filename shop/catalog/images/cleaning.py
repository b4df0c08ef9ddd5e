"""Turn what someone uploaded into a picture that is safe to publish. The upload itself is never stored."""

from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO

from django.core.exceptions import ValidationError
from django.core.files import File
from PIL import Image, ImageChops, ImageCms, ImageOps
from PIL.ExifTags import Base as Tag
from pillow_heif import register_heif_opener

register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)

MOST_MEGABYTES = 15
# A JPEG can be decoded straight to a smaller size. The others need memory for every pixel, but phones take HEICs of 50.
MOST_MEGAPIXELS = {"JPEG": 64, "PNG": 25, "WEBP": 25, "AVIF": 25, "HEIF": 51}
KINDS = "JPEG, PNG, WebP, HEIC or AVIF"
LONGEST_SIDE = 2400


@dataclass(frozen=True)
class Picture:
    content: bytes
    kind: str  # "jpeg" or "png"
    width: int
    height: int


def clean_picture(file: File) -> Picture:
    """Upright, in sRGB, no larger than any screen needs, and nothing but pixels."""
    if file.size > MOST_MEGABYTES * 2**20:
        raise ValidationError(f"This file has {file.size / 2**20:.1f} MB. An image may have {MOST_MEGABYTES} MB.")
    with _open(file) as image:
        kind = "JPEG" if image.format == "MPO" else str(image.format)  # Some phones add a second view to a JPEG.
        if image.width * image.height > MOST_MEGAPIXELS[kind] * 10**6:
            raise ValidationError(
                f"This image has {image.width} by {image.height} pixels. "
                f"As {kind}, it may have {MOST_MEGAPIXELS[kind]} megapixels."
            )
        try:
            pixels = _pixels(image)
        except Exception as error:  # Pillow's decoders raise many kinds.
            raise ValidationError("This image is damaged or cut short. Save it again, or choose another.") from error
    kind = "png" if kind == "PNG" or pixels.mode == "RGBA" else "jpeg"
    pixels.save(content := BytesIO(), kind, quality=90, compress_level=3)
    return Picture(content.getvalue(), kind, *pixels.size)


def _open(file: File) -> Image.Image:
    """Reads the header only. What the file is called plays no part."""
    file.seek(0)
    try:
        return Image.open(BytesIO(file.read()), formats=list(MOST_MEGAPIXELS))
    except Image.DecompressionBombError as error:
        raise ValidationError(f"This image has far more than {MOST_MEGAPIXELS['JPEG']} megapixels.") from error
    except Exception as error:
        raise ValidationError(f"This is not a {KINDS} image. Save it as one of those.") from error


def _pixels(image: Image.Image) -> Image.Image:
    shrink = max(1, max(image.size) / LONGEST_SIDE)
    image.draft(None, (max(1, int(image.width / shrink)), max(1, int(image.height / shrink))))
    orientation, profile = image.getexif().get(Tag.Orientation, 1), image.info.get("icc_profile")
    if image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip to white.
        image = image.point(lambda value: value / 257).convert("L")
    if image.mode != "CMYK" and image.mode != (mode := "RGBA" if image.has_transparency_data else "RGB"):
        image = image.convert(mode)
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE), Image.Resampling.LANCZOS)
    image = _in_srgb(image, profile)
    bare = Image.frombytes(image.mode, image.size, image.tobytes())  # A new image has no metadata to pass on.
    bare.getexif()[Tag.Orientation] = orientation
    return ImageOps.exif_transpose(bare)


def _in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    """The colour profile goes with the rest of the metadata, and a phone's photo would look faded without it."""
    colours = image.convert("RGB")
    if profile:
        with suppress(OSError, ImageCms.PyCMSError):  # A browser ignores one that is damaged or for other colours.
            given = ImageCms.ImageCmsProfile(BytesIO(profile))
            source = image if image.mode == "CMYK" else colours
            # A grey profile fits only one channel, and by now grey has three.
            if given.profile.xcolor_space == "GRAY" and _is_grey(colours):
                source = colours.convert("L")
            colours = (
                ImageCms.profileToProfile(source, given, ImageCms.createProfile("sRGB"), outputMode="RGB") or colours
            )
    if image.mode == "RGBA":
        colours.putalpha(image.getchannel("A"))
    return colours


def _is_grey(image: Image.Image) -> bool:
    return not ImageChops.difference(image, image.convert("L").convert("RGB")).getbbox()
