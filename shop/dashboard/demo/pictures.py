"""Pictures for the demo's products, drawn on the spot."""

from collections.abc import Callable
from io import BytesIO

from django.core.files.base import ContentFile
from PIL import Image, ImageDraw

DARK, LIGHT, RED = "#25222e", "#f6f3ee", "#d9452f"


def console(pen: ImageDraw.ImageDraw) -> None:
    pen.rounded_rectangle((180, 340, 1420, 860), 150, fill=LIGHT)
    pen.rounded_rectangle((460, 390, 1140, 810), 30, fill=DARK)
    pen.polygon([(840, 450), (700, 630), (790, 630), (760, 750), (900, 570), (810, 570)], fill=RED)
    pen.rounded_rectangle((240, 575, 400, 625), 12, fill=DARK)
    pen.rounded_rectangle((295, 520, 345, 680), 12, fill=DARK)
    for centre in ((1280, 535), (1280, 665), (1215, 600), (1345, 600)):
        pen.circle(centre, 30, fill=RED)


def headphones(pen: ImageDraw.ImageDraw) -> None:
    pen.arc((450, 220, 1150, 1060), 180, 360, fill=DARK, width=64)
    for left in (390, 1010):
        pen.rounded_rectangle((left, 600, left + 200, 960), 90, fill=LIGHT)
        pen.rounded_rectangle((left + 75, 690, left + 125, 870), 25, fill=RED)


def picture(draw: Callable[[ImageDraw.ImageDraw], None], background: str) -> ContentFile:
    image = Image.new("RGB", (1600, 1200), background)
    draw(ImageDraw.Draw(image))
    image.reduce(2).save(png := BytesIO(), "PNG")  # Drawn at twice the size, for smooth edges.
    return ContentFile(png.getvalue(), name="picture.png")
