import tempfile
from pathlib import Path

import pytest

from deploy.local import lifecycle
from deploy.local.stack import Stack
from tests.support.stripe_stand_in import StripeStandIn

from . import files
from .installation import Installation, output

STOCK_THE_SHOP = """
from shop.catalog.images import add_image
from shop.catalog.models import Product
from django.core.files.base import ContentFile
from io import BytesIO
from PIL import Image
from tests.support.selling import make_sale

make_sale(stock=50)
Image.new("RGB", (64, 48), "red").save(picture := BytesIO(), "PNG")
add_image(product=Product.objects.get(), file=ContentFile(picture.getvalue(), name="red.png"))
"""


@pytest.fixture(scope="package")
def shop():
    """A real shop after its first start, with a sale called `drop`. Tests start the other units that they need."""
    with tempfile.TemporaryDirectory(prefix=lifecycle.temporary_prefix()) as folder, StripeStandIn() as stripe:
        stack = Stack(Path(folder))
        try:
            installation = Installation(stack, stripe)
            output(installation.execute(files.command_of("prepare")))
            installation.python(STOCK_THE_SHOP)
            installation.start("web", "nginx")
            yield installation
        finally:
            lifecycle.down(stack)
