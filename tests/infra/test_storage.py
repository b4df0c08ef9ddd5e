"""What the S3 client sends over HTTPS, where it differs from what it sends to the tests' plain server."""

import hashlib

import pytest

from shop.infra.storage import MediaStorage


class Unsent(Exception):
    """Carries a signed request out of the client before any connection is made."""


def upload_request(content):
    def keep(request, **event):
        raise Unsent(request)

    login = {"access_key": "dummy", "secret_key": "dummy", "region_name": "us-east-1"}
    storage = MediaStorage(endpoint_url="https://127.0.0.1:1", bucket_name="media", **login)
    storage.connection.meta.client.meta.events.register("before-send", keep)
    with pytest.raises(Unsent) as unsent:
        storage.put("products/tee.png", content, "image/png")
    return unsent.value.args[0]


def test_another_provider_gets_a_plain_signed_upload_with_the_bucket_in_its_path():
    request = upload_request(b"picture")
    assert request.url == "https://127.0.0.1:1/media/products/tee.png"
    assert request.body.read() == b"picture"
    assert request.headers["X-Amz-Content-SHA256"].decode() == hashlib.sha256(b"picture").hexdigest()
    assert [name for name in request.headers if "checksum" in name.lower() or name.lower() == "x-amz-acl"] == []


def test_control_left_to_itself_boto3_frames_the_upload_in_amazons_way(monkeypatch):
    monkeypatch.setattr(MediaStorage, "other_providers_config", MediaStorage.client_config)
    assert upload_request(b"picture").headers["Content-Encoding"] == b"aws-chunked"


def test_an_upload_tells_browsers_to_keep_it():
    assert upload_request(b"picture").headers["Cache-Control"] == b"max-age=604800"
