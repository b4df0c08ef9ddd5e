"""Lose the database and the bucket, and follow docs/backup.md with the backup that the old release made."""

import uuid
from collections.abc import Iterator
from typing import Any

import boto3

from deploy.local import application, lifecycle
from deploy.local.errors import DevError
from deploy.local.supervisor import Supervisor
from loadtests.management import Management

from .clients import App
from .people import Merchant
from .scene import OPEN, Scene

ORDER_IDS = "from shop.orders.models import Order; print(*Order.objects.values_list('id', flat=True))"


def restore(scene: Scene, merchant: Merchant, shopper: App) -> Iterator[str]:
    """Gives what it finds wrong. No worker may be running but the stack's own."""
    supervisor, programs = Supervisor(scene.stack), lifecycle.programs(scene.stack)
    nodes = (*application.WEB_NODES, *application.LIVE_NODES)
    supervisor.stop([name for name in (*nodes, *application.CELERY) if name in supervisor.processes()], undrained=nodes)
    scene.sql("CREATE DATABASE restored")
    settings = application.environment(scene.stack)
    settings["DATABASE_URL"] = settings["DATABASE_URL"].removesuffix("postgres") + "restored"
    bucket = _bucket(settings)
    pictures = {each.key: each.size for each in bucket.objects.all()}
    bucket.objects.all().delete()

    shop, since = Management(settings), f"--since={scene.began_at.isoformat()}"
    _must(shop, "restore", str(scene.backups))
    if not pictures or pictures != {each.key: each.size for each in bucket.objects.all()}:
        yield "restore: the bucket is not as it was"
    if unmatched := [line.split("\t")[0] for line in shop.run("reconcile", since).stdout.splitlines()]:
        _must(shop, "reconcile", since, "--refund", *unmatched)
    restored = shop.run("shell", "--no-imports", "--command", ORDER_IDS).stdout.split()
    yield from (f"restore: order {order_id} is missing" for order_id in scene.in_backup - set(restored))
    _must(shop, "audit")
    _must(shop, "quarantine", "lift")

    (node := programs["web-1"]).environment["DATABASE_URL"] = settings["DATABASE_URL"]
    supervisor.start([node])
    merchant.control(OPEN, "resume")
    shopper.order(OPEN, uuid.uuid4().hex)
    print(f"Restored {len(restored)} orders and {len(pictures)} files, refunded {len(unmatched)} later charges.")


def _must(shop: Management, *arguments: str) -> None:
    if (result := shop.run(*arguments)).returncode:
        raise DevError(f"restore: `{arguments[0]}` failed:\n{(result.stdout + result.stderr).strip()[-2000:]}")


def _bucket(settings: dict[str, str]) -> Any:
    keys = {"aws_access_key_id": settings["S3_ACCESS_KEY"], "aws_secret_access_key": settings["S3_SECRET_KEY"]}
    s3 = boto3.resource("s3", endpoint_url=settings["S3_ENDPOINT_URL"], region_name="us-east-1", **keys)
    return s3.Bucket(settings["S3_BUCKET"])
