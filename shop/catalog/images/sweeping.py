from django.db.models import Exists, OuterRef
from django.utils import timezone

from shop.catalog.models import ProductImage, Upload
from shop.catalog.sizes import copy_name, copy_widths
from shop.infra.storage import media

BATCH = 500


def delete_unused_files() -> None:
    """Those of images that were replaced or deleted, in whatever way, and of forms that were never saved."""
    shown = ProductImage.objects.filter(file=OuterRef("name"))
    for upload in Upload.objects.filter(~Exists(shown), keep_until__lte=timezone.now())[:BATCH]:
        for name in [upload.name, *(copy_name(upload.name, width) for width in copy_widths(upload.width))]:
            media().delete(name)
        # Last, so that a failure is tried again. A late resize changes `keep_until`, and so keeps the row.
        Upload.objects.filter(pk=upload.pk, keep_until=upload.keep_until).delete()
