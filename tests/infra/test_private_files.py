"""A FileField of one's own. tests/production has one in a real shop, and tests/deploy one behind NGINX."""

import os
import time
from urllib.parse import parse_qsl, urlsplit

import pytest
import requests
from django.core.files.base import ContentFile
from django.core.files.storage import storages

from shop.backups import objects
from shop.infra.storage import media

pytestmark = pytest.mark.django_db


@pytest.fixture
def save():
    media().ensure_bucket()
    saved = []

    def save(name, storage="default"):
        saved.append((storages[storage], storages[storage].save(name, ContentFile(b"content"))))
        return saved[-1][1]

    yield save
    for storage, name in saved:
        storage.delete(name)


def test_a_backup_has_the_file_that_took_a_deleted_ones_name(save, tmp_path):
    name, folder = save("receipts/reused.txt"), tmp_path / "media"
    objects.download(folder)
    assert objects.download(folder) == 0
    os.utime(folder / name, (time.time() - 3600,) * 2)  # The backup was an hour ago.

    media().delete(name)
    assert media().save(name, ContentFile(b"another")) == name
    assert objects.download(folder) == 1
    assert (folder / name).read_bytes() == b"another"


def as_a_stranger(key):
    return requests.get(f"{media().endpoint_url}/{media().bucket_name}/{key}", timeout=30)


@pytest.mark.parametrize("name", ["cv.pdf", "products/manual.pdf", "./products/manual.pdf", "thư/Hóa đơn 1+1&2%.pdf"])
def test_a_file_is_had_by_its_link_and_not_from_the_bucket(client, save, name):
    name = save(name)
    response = client.get(media().url(name))
    assert response.getvalue() == b"content"
    assert (response["Content-Type"], response["Cache-Control"]) == ("application/pdf", "private, no-store")
    assert as_a_stranger(requests.utils.quote(name)).status_code == 403


def test_control_the_public_storage_is_read_from_the_bucket(save):
    url = storages["public"].url(save("manual.pdf", "public"))
    assert url == "/media/products/public/manual.pdf"
    assert as_a_stranger(url.removeprefix("/media/")).content == b"content"


@pytest.mark.parametrize(("name", "how"), [("a.PNG", "inline"), ("a.html", "attachment"), ("a.svg", "attachment")])
def test_an_upload_never_runs_as_a_page_of_the_shop(client, save, name, how):
    response = client.get(media().url(save(name)))
    assert (response["Content-Disposition"].split(";")[0], response["Content-Security-Policy"]) == (how, "sandbox")
    assert response["X-Content-Type-Options"] == "nosniff"


@pytest.mark.parametrize(
    "change",
    [{"name": "other.txt"}, {"until": "99999999999"}, {"until": "²"}, {"signature": ""}, {"signature": "é"}],
    ids=str,
)
def test_a_link_that_was_changed_leads_nowhere(client, save, change):
    save("other.txt")
    query = dict(parse_qsl(urlsplit(media().url(save("mine.txt"))).query))
    assert [client.get("/files/", each).status_code for each in (query, query | change)] == [200, 404]


def test_a_link_ends_with_its_time_or_its_file(client, save):
    name = save("old.txt")
    assert client.get(media().url(name, expire=-1)).status_code == 404
    media().delete(name)
    assert "no longer works" in client.get(media().url(name)).text


def test_with_s3_away_a_link_says_to_try_again(client, settings):
    options = settings.STORAGES["default"]["OPTIONS"] | {"endpoint_url": "http://127.0.0.1:9"}
    settings.STORAGES = settings.STORAGES | {"default": settings.STORAGES["default"] | {"OPTIONS": options}}
    assert client.get(media().url("any.txt")).status_code == 503
