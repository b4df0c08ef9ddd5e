import uuid
from pathlib import PurePath

from django.core.validators import FileExtensionValidator
from django.db import models

from .money import PriceField

SKU_LENGTH = 64


class Product(models.Model):
    name = models.CharField(max_length=200)
    description = models.TextField(blank=True)

    def __str__(self) -> str:
        return self.name


class Variant(models.Model):
    """One size or colour of a product."""

    product = models.ForeignKey(Product, models.CASCADE, related_name="variants")
    sku = models.CharField("SKU", max_length=SKU_LENGTH, unique=True)
    name = models.CharField(max_length=100, blank=True, help_text="Such as “Blue, large”. Empty if there is only one.")
    list_price = PriceField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.full_name} ({self.sku})"

    @property
    def full_name(self) -> str:
        return f"{self.product.name}, {self.name}" if self.name else self.product.name


def image_path(image: "ProductImage", filename: str) -> str:
    # A new name for each upload, so that browsers may keep an image for good.
    return f"products/{uuid.uuid4().hex}{PurePath(filename).suffix.lower()}"


class ProductImage(models.Model):
    product = models.ForeignKey(Product, models.CASCADE, related_name="images")
    file = models.ImageField(upload_to=image_path, validators=[FileExtensionValidator(["jpg", "jpeg", "png", "webp"])])
    description = models.CharField(max_length=200, blank=True, help_text="For people who cannot see the image.")
    position = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["position", "id"]

    def __str__(self) -> str:
        return self.description or str(self.file)
