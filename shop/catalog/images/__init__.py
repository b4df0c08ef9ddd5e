"""Product images: cleaned as they arrive, kept in S3, resized by a worker, and deleted once nothing shows them."""

from .adding import add_image, attach, store, waiting_uploads

__all__ = ["add_image", "attach", "store", "waiting_uploads"]
