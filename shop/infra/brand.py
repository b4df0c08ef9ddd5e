"""The shop's name, logo and colours, for pages, the admin and mail. Text stays readable whatever colours are set."""

from dataclasses import dataclass

from django.conf import settings
from django.templatetags.static import static
from django.urls import reverse

WHITE, BLACK = "#ffffff", "#000000"
# WCAG asks for 4.5. The rest is for the tinted panels that coloured text also stands on.
READABLE = 5.6
DARK_CARD = "#1e1d25"


@dataclass(frozen=True)
class Brand:
    name: str
    colour: str
    banner_colour: str
    logo: str = ""

    @classmethod
    def current(cls) -> "Brand":
        return cls(settings.SHOP_NAME, settings.SHOP_COLOUR, settings.SHOP_BANNER_COLOUR, settings.SHOP_LOGO)

    @property
    def logo_url(self) -> str:
        return static(self.logo) if self.logo else reverse("brand_logo")

    @property
    def on_colour(self) -> str:
        return _ink_on(self.colour)

    @property
    def on_banner(self) -> str:
        return _ink_on(self.banner_colour)

    @property
    def text_on_light(self) -> str:
        return _readable(self.colour, on=WHITE)

    @property
    def text_on_dark(self) -> str:
        return _readable(self.colour, on=DARK_CARD)


def contrast(one: str, other: str) -> float:
    """As WCAG defines it: from 1 to 21."""
    darker, lighter = sorted((_luminance(one), _luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


def _ink_on(background: str) -> str:
    return WHITE if contrast(WHITE, background) >= 4.5 else BLACK


def _readable(colour: str, *, on: str) -> str:
    """The colour, made just dark or light enough."""
    pairs = list(zip(_channels(colour), _channels(_ink_on(on)), strict=True))
    shades = ("#" + bytes(own + (ink - own) * step // 20 for own, ink in pairs).hex() for step in range(21))
    return next(shade for shade in shades if contrast(shade, on) >= READABLE)


def _channels(colour: str) -> bytes:
    return bytes.fromhex(colour.removeprefix("#"))


def _luminance(colour: str) -> float:
    shares = (channel / 255 for channel in _channels(colour))
    red, green, blue = (share / 12.92 if share <= 0.04045 else ((share + 0.055) / 1.055) ** 2.4 for share in shares)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)
