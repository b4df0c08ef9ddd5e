"""Checks of Redis and S3. django-health-check's own would not use our clients, or would be too heavy."""

from dataclasses import dataclass

import requests
from botocore.auth import S3SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials
from django.conf import settings
from health_check.base import HealthCheck
from health_check.exceptions import ServiceUnavailable

from shop.infra.redis.clients import REDIS_ERRORS, client_for
from shop.infra.redis.watching import try_writing
from shop.infra.storage import media

STORAGE_TIMEOUT = 2


@dataclass
class Redis(HealthCheck):  # type: ignore[misc]
    setting: str

    def run(self) -> None:
        try:
            try_writing(client_for(getattr(settings, self.setting)))
        except REDIS_ERRORS as error:
            raise ServiceUnavailable("Redis is not answering, or takes no writes.") from error


@dataclass
class Storage(HealthCheck):  # type: ignore[misc]
    """One signed request for the bucket. A boto3 client for each of the report's threads would swell the worker."""

    def run(self) -> None:
        storage = media()
        endpoint = storage.endpoint_url or f"https://s3.{storage.region_name}.amazonaws.com"
        request = AWSRequest("HEAD", f"{endpoint.rstrip('/')}/{storage.bucket_name}")
        S3SigV4Auth(Credentials(storage.access_key, storage.secret_key), "s3", storage.region_name).add_auth(request)
        try:
            status = requests.head(request.url, headers=dict(request.headers), timeout=STORAGE_TIMEOUT).status_code
        except requests.RequestException as error:
            raise ServiceUnavailable("S3 is not answering.") from error
        if status != 200:
            raise ServiceUnavailable(f"S3 answered {status} for the bucket.")
