"""The servers that the shop's own processes depend on."""

import os

from . import postgres, redis_servers
from .places import ROOT, TOOLS
from .ports import HOST
from .program import Program, answers_http
from .stack import Stack


def programs(stack: Stack) -> list[Program]:
    return [postgres.program(stack), *redis_servers.programs(stack), _s3(stack), _mail(stack)]


def addresses(stack: Stack) -> dict[str, str]:
    """The settings that lead to these servers. They win over the user's, so that ./dev touches no other data."""
    return {
        "DATABASE_URL": postgres.url(stack),
        **redis_servers.urls(stack),
        "S3_ENDPOINT_URL": f"http://{HOST}:{stack.port('s3')}",
        "S3_BUCKET": "media",
        "S3_ACCESS_KEY": "demo-access-key",
        "S3_SECRET_KEY": "demo-secret-key",
        "MEDIA_URL": "/media/",
        "EMAIL_URL": f"smtp://{HOST}:{stack.port('smtp')}",
        # A proxy from the user's shell cannot reach them.
        "no_proxy": f"{HOST},localhost,{os.environ.get('no_proxy') or os.environ.get('NO_PROXY', '')}",
    }


def _s3(stack: Stack) -> Program:
    options: dict[str, object] = {
        "dir": ".",
        "ip": HOST,
        "ip.bind": HOST,
        "master.telemetry": "false",
        "master.peers": "none",
        "master.resumeState": "false",  # A lone master has no election to wait for.
        "master.volumeSizeLimitMB": 128,
        "volume.max": 0,
        "volume.preStopSeconds": 0,
        "s3.config": ROOT / "deploy" / "seaweedfs" / "s3.json",
        "s3.port.iceberg": 0,
        "filer.localSocket": "filer.sock",
        "s3.localSocket": "s3.sock",
    }
    for part in ("master", "volume", "filer", "s3"):
        options[f"{part}.port"] = stack.port("s3" if part == "s3" else f"s3-{part}")
        options[f"{part}.port.grpc"] = stack.port(f"s3-{part}-grpc")
    flags = [f"-{name}={value}" for name, value in options.items()]
    return Program(
        "s3",
        [TOOLS / "bin" / "weed", "-logtostderr=true", "server", "-s3", *flags],  # Or it leaves log files in /tmp.
        port=stack.port("s3"),
        ready=answers_http(stack.port("s3"), "/healthz"),
        directory=stack.folder("s3"),
        stop_seconds=2,  # Its orderly stop can take 30 s, and its files survive being killed.
    )


def _mail(stack: Stack) -> Program:
    listen = [f"--listen={HOST}:{stack.port('mail')}", f"--smtp={HOST}:{stack.port('smtp')}"]
    offline = ["--disable-version-check", "--smtp-disable-rdns"]
    return Program(
        "mail",
        [TOOLS / "bin" / "mailpit", "--database=mail.db", *listen, *offline],
        port=stack.port("mail"),
        ready=answers_http(stack.port("mail"), "/readyz"),
        directory=stack.folder("mail"),
    )
