"""Product images: cleaned as they arrive, kept in S3, resized by a worker, and deleted once nothing shows them."""

from .adding import add_image
from .adding import attach as attach
from .adding import store as store
from .adding import waiting_uploads as waiting_uploads

__all__ = ["add_image"]
