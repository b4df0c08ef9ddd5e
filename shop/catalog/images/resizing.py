from io import BytesIO

from django.utils import timezone
from PIL import Image

from shop.catalog.models import ProductImage, Upload
from shop.catalog.sizes import copy_name, copy_widths
from shop.infra import outbox
from shop.infra.storage import media


@outbox.handler
def resize_image(message: outbox.Message, *, name: str) -> None:
    """A repeat writes the same files again. Until it has run, pages show the full size."""
    shown = ProductImage.objects.filter(file=name)
    if not shown.exists():
        return
    with Image.open(BytesIO(media().get(name))) as full:
        widths = copy_widths(full.width)
        try:
            for width in widths:
                size = (width, max(1, round(full.height * width / full.width)))
                full.resize(size, Image.Resampling.LANCZOS).save(copy := BytesIO(), "WEBP", quality=82)
                media().put(copy_name(name, width), copy.getvalue(), "image/webp")
        finally:
            # If the image was deleted and swept meanwhile, the sweep must come back for what we have just written.
            upload = Upload(name=name, width=full.width, height=full.height, keep_until=timezone.now())
            Upload.objects.bulk_create(
                [upload], update_conflicts=True, unique_fields=["name"], update_fields=["keep_until"]
            )
    shown.update(copies=widths)
