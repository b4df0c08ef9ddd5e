"""An image is stored first, outside any transaction, and then attached to its product inside one."""

import uuid
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils import timezone

from shop.catalog.models import Product, ProductImage, Upload
from shop.infra import outbox
from shop.infra.storage import StorageUnavailable, media

from .cleaning import clean_picture
from .resizing import resize_image

# How long a stored picture waits for its product, as when the form has a mistake elsewhere.
PATIENCE = timedelta(hours=2)


def add_image(*, product: Product, file: File, description: str = "") -> ProductImage:
    """Add an image after the product's others. Call it outside a transaction. Raises ValidationError."""
    upload = store(file)
    last = product.images.aggregate(last=Max("position", default=0))["last"]
    return attach(ProductImage(product=product, description=description, position=last), upload)


def store(file: File) -> Upload:
    picture = clean_picture(file)
    upload = Upload.objects.create(
        name=f"products/{uuid.uuid4().hex}.{picture.kind}",  # Never used again, so browsers may keep it for good.
        width=picture.width,
        height=picture.height,
        keep_until=timezone.now() + PATIENCE,
    )
    try:
        media().put(upload.name, picture.content, f"image/{picture.kind}")
    except StorageUnavailable as error:
        message = "The image storage is not answering. Try this file again shortly."
        raise ValidationError(message, code="storage") from error
    return upload


def waiting_uploads() -> QuerySet[Upload]:
    """Stored, not yet attached, and in no danger of being swept away."""
    return Upload.objects.filter(keep_until__gt=timezone.now() + timedelta(minutes=5))


@transaction.atomic
def attach(image: ProductImage, upload: Upload) -> ProductImage:
    """Save the image with this picture. The one that it showed before is left for the sweep."""
    image.file, image.width, image.height, image.copies = upload.name, upload.width, upload.height, []
    image.save()
    Upload.objects.filter(pk=upload.pk).update(keep_until=timezone.now())
    outbox.enqueue(resize_image, key=f"resize:{upload.name}", name=upload.name)
    return image
