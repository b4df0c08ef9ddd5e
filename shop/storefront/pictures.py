"""The picture that stands for an offer: its variant's own, or else the first of its product."""

from collections.abc import Iterable
from typing import NamedTuple

from django.core.cache import caches
from django.core.cache.utils import make_template_fragment_key
from django.db.models import F

from shop.catalog.models import ProductImage

SECONDS_CACHED = 10


class Picture(NamedTuple):
    """What `_picture.html` needs of an image. Its addresses are worked out once, and not for each page."""

    url: str
    srcset: str
    width: int
    height: int


def cached_pictures(offer_ids: Iterable[int]) -> dict[int, Picture]:
    """For the pages of checkout, where a crowd asks for the same few."""
    ids, cache = sorted(set(offer_ids)), caches["template_fragments"]
    return cache.get_or_set(make_template_fragment_key("pictures", ids), lambda: pictures_of(ids), SECONDS_CACHED) or {}


def pictures_of(offer_ids: Iterable[int]) -> dict[int, Picture]:
    """By offer id, in one query."""
    images = ProductImage.objects.annotate(offer_id=F("product__variants__offers"), own=F("product__variants__image"))
    chosen: dict[int, ProductImage] = {}
    for image in images.filter(offer_id__in=list(offer_ids)):
        if image.id == image.own or image.offer_id not in chosen:
            chosen[image.offer_id] = image
    return {offer_id: Picture(each.url, each.srcset, each.width, each.height) for offer_id, each in chosen.items()}
