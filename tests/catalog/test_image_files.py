import io

import pytest
from django.utils import timezone
from PIL import Image

from shop.catalog.images import add_image, attach, resizing, store
from shop.catalog.images.sweeping import delete_unused_files
from shop.catalog.models import Product, ProductImage, Upload
from shop.infra.outbox import Message
from shop.infra.outbox.delivery import deliver_due
from shop.infra.storage import media
from tests.infra.jobs.cluster import cluster  # noqa: F401
from tests.support.patience import wait_until

from .files import picture


def new_image():
    return add_image(product=Product.objects.create(name="Mug"), file=picture(), description="Teal")


@pytest.mark.long
def test_a_worker_makes_the_copies_and_the_full_size_shows_until_then(cluster, stored):  # noqa: F811
    image = new_image()
    assert (image.srcset, image.width, image.height) == (f"{image.url} 500w", 500, 250)
    cluster.beat()
    cluster.worker("relay_outbox", WORKER_CONCURRENCY="1")
    image = wait_until(ProductImage.objects.exclude(copies=[]).first)

    copies = dict(each.removeprefix("/media/").split() for each in image.srcset.split(", "))
    sizes = {said: Image.open(io.BytesIO(media().get(name))).size for name, said in copies.items()}
    assert sizes == {"160w": (160, 80), "400w": (400, 200), "500w": (500, 250)}
    resizing.resize_image(Message("again"), name=image.file.name)
    assert stored() == {image.file.name, *copies}


@pytest.mark.parametrize("size", [(300, 900), (900, 300), (1, 2400), (2400, 1)])
def test_every_copy_has_the_whole_picture_whatever_its_shape(stored, size):
    photo = Image.new("RGB", size, "white")
    photo.paste("black", (0, 0, max(1, size[0] // 10), max(1, size[1] // 10)))
    image = add_image(product=Product.objects.create(name="Mug"), file=picture(photo))
    resizing.resize_image(Message("first"), name=image.file.name)
    assert len(stored()) > 1
    for name in stored():
        copy = Image.open(io.BytesIO(media().get(name))).convert("L")
        assert copy.height == pytest.approx(copy.width * size[1] / size[0], abs=1)
        assert copy.getpixel((0, 0)) < 50 < 200 < copy.getpixel((copy.width - 1, copy.height - 1))


@pytest.mark.django_db
def test_the_sweep_deletes_the_files_that_nothing_shows_or_waits_for(stored):
    kept, replaced, deleted = new_image(), new_image(), new_image()
    deliver_due()
    waiting, abandoned = store(picture()), store(picture())
    Upload.objects.filter(pk=abandoned.pk).update(keep_until=timezone.now())
    attach(replaced, store(picture()))
    deleted.product.delete()

    delete_unused_files()
    copies = {kept.file.name.replace(".png", f"-{width}.webp") for width in (160, 400, 500)}
    assert stored() == {kept.file.name, *copies, replaced.file.name, waiting.name}
    assert Upload.objects.count() == 3


@pytest.mark.django_db
def test_copies_made_just_after_their_image_was_swept_are_swept_too(stored, monkeypatch):
    image, widths = new_image(), resizing.copy_widths

    def delete_first(width):
        image.delete()
        delete_unused_files()
        return widths(width)

    monkeypatch.setattr(resizing, "copy_widths", delete_first)
    deliver_due()
    assert len(stored()) == 3
    delete_unused_files()
    assert stored() == set()
