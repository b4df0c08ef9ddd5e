"""Just enough drawing for a product shot: shaded shapes on a lit backdrop, which cast a soft shadow."""

from collections.abc import Sequence
from io import BytesIO

from django.core.files.base import ContentFile
from PIL import Image, ImageDraw, ImageFilter, ImageOps

type Box = tuple[int, int, int, int]
type Paint = str | tuple[str, str]  # One colour, or from the top one to the bottom one.

SIZE = (2000, 1500)  # Twice the picture's, for smooth edges.


class Easel:
    def __init__(self) -> None:
        self.subject = Image.new("RGBA", SIZE)

    def slab(self, box: Box, radius: int, paint: Paint) -> None:
        mask, pen = _stencil(box)
        pen.rounded_rectangle((0, 0, mask.width - 1, mask.height - 1), radius, fill=255)
        self._fill(box, mask, paint)

    def disc(self, x: int, y: int, radius: int, paint: Paint) -> None:
        self.slab((x - radius, y - radius, x + radius, y + radius), radius, paint)

    def arc(self, box: Box, start: int, end: int, width: int, paint: Paint) -> None:
        """Degrees run clockwise from three o'clock."""
        mask, pen = _stencil(box)
        pen.arc((0, 0, mask.width - 1, mask.height - 1), start, end, fill=255, width=width)
        self._fill(box, mask, paint)

    def shape(self, corners: Sequence[tuple[int, int]], paint: Paint) -> None:
        xs, ys = zip(*corners, strict=True)
        box = (min(xs), min(ys), max(xs), max(ys))
        mask, pen = _stencil(box)
        pen.polygon([(x - box[0], y - box[1]) for x, y in corners], fill=255)
        self._fill(box, mask, paint)

    def photograph(self, light: str, dark: str, *, tilt: int = 0) -> ContentFile:
        subject = self.subject.reduce(2).rotate(tilt, Image.Resampling.BICUBIC)
        glow = Image.radial_gradient("L").crop((20, 50, 246, 236)).resize(subject.size, Image.Resampling.BILINEAR)
        picture = ImageOps.colorize(glow, light, dark, whitepoint=200)
        shadow = subject.getchannel("A").reduce(4).filter(ImageFilter.GaussianBlur(7)).point(lambda alpha: alpha * 0.4)
        picture.paste("#0c0820", (6, 36), shadow.resize(subject.size, Image.Resampling.BILINEAR))
        picture.paste(subject, mask=subject)
        picture.save(png := BytesIO(), "PNG", compress_level=0)
        return ContentFile(png.getvalue(), name="picture.png")

    def _fill(self, box: Box, mask: Image.Image, paint: Paint) -> None:
        if isinstance(paint, str):
            self.subject.paste(paint, box, mask)
        else:
            column = ImageOps.colorize(Image.linear_gradient("L").resize((1, mask.height)), *paint)
            self.subject.paste(column.resize(mask.size, Image.Resampling.NEAREST), box, mask)


def _stencil(box: Box) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    mask = Image.new("L", (box[2] - box[0], box[3] - box[1]))
    return mask, ImageDraw.Draw(mask)
