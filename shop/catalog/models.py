import uuid

from django.contrib.postgres.fields import ArrayField
from django.db import models

from .money import PriceField
from .sizes import copy_name

SKU_LENGTH, NAME_LENGTH, VARIANT_LENGTH = 64, 200, 100
DESCRIPTION_LENGTH = 30_000  # It must fit in a spreadsheet's cell.


class PriceCurrency(models.Model):
    """What every list price, sale price and shipping fee is in. One row, which `CURRENCY` must match."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1)
    code = models.CharField(max_length=3)

    class Meta:
        default_permissions = ()
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_currency")]

    def __str__(self) -> str:
        return self.code


class Product(models.Model):
    name = models.CharField(max_length=NAME_LENGTH)
    description = models.TextField(blank=True, max_length=DESCRIPTION_LENGTH)

    def __str__(self) -> str:
        return self.name


class Variant(models.Model):
    """One size or colour of a product."""

    product = models.ForeignKey(Product, models.CASCADE, related_name="variants")
    sku = models.CharField(
        "SKU", max_length=SKU_LENGTH, unique=True, help_text="Your own code for it, such as TEE-BLUE-L."
    )
    name = models.CharField(
        max_length=VARIANT_LENGTH, blank=True, help_text="Such as “Blue, large”. Empty if there is only one."
    )
    list_price = PriceField(help_text="The usual price. Each sale sets its own.")
    # One of its product's images, which several variants may share. With none, pages show the product's first.
    image = models.ForeignKey("ProductImage", models.SET_NULL, null=True, blank=True, related_name="+")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.full_name} ({self.sku})"

    @property
    def full_name(self) -> str:
        return f"{self.product.name}, {self.name}" if self.name else self.product.name


class ProductImage(models.Model):
    """Make one with `shop.catalog.images.add_image`."""

    product = models.ForeignKey(Product, models.CASCADE, related_name="images")
    file = models.FileField(unique=True, editable=False)
    width = models.PositiveIntegerField(default=0, editable=False)
    height = models.PositiveIntegerField(default=0, editable=False)
    copies = ArrayField(models.PositiveIntegerField(), default=list, editable=False)  # Their widths, once made.
    description = models.CharField(max_length=200, blank=True, help_text="For people who cannot see the image.")
    position = models.PositiveSmallIntegerField(default=0, help_text="The lowest comes first.")

    class Meta:
        ordering = ["position", "id"]
        verbose_name = "image"

    def __str__(self) -> str:
        return self.description or "no description"

    @property
    def url(self) -> str:
        """The full size, which is there from the start."""
        return str(self.file.url)

    @property
    def srcset(self) -> str:
        """The smaller copies, or the full size until a worker has made them."""
        storage, name = self.file.storage, str(self.file)
        urls = {width: storage.url(copy_name(name, width)) for width in self.copies} or {self.width: self.url}
        return ", ".join(f"{url} {width}w" for width, url in urls.items())


class Upload(models.Model):
    """A picture in storage. The row is written before the file, so that no file is ever forgotten."""

    name = models.CharField(max_length=100, primary_key=True)
    width = models.PositiveIntegerField()
    height = models.PositiveIntegerField()
    keep_until = models.DateTimeField()  # After this, it stays only while a product shows it.

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.name


class Import(models.Model):
    """A catalogue file that was uploaded in the admin, from its preview until a day later."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    file_name = models.CharField(max_length=200)
    created_at = models.DateTimeField(auto_now_add=True)
    file = models.BinaryField(db_default=b"")  # To be read again, if someone says that its columns are others.
    options = models.JSONField(default=dict, db_default={})  # How it was read.
    rows = models.BinaryField()  # Empty if it could not be read.
    notes = models.JSONField(default=list)
    outcome = models.CharField(max_length=100, blank=True)  # Empty until it is confirmed.

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.file_name
