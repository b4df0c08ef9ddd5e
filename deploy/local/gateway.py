"""The demo's stand-in for a payment provider."""

from pathlib import Path

from .places import VENV
from .ports import HOST
from .program import Program, answers_http
from .stack import Stack


def addresses(stack: Stack) -> dict[str, str]:
    port = stack.port("gateway")
    return {"DEMO_GATEWAY_URL": f"http://{HOST}:{port}", "DEMO_GATEWAY_PUBLIC_URL": f"http://localhost:{port}"}


def program(stack: Stack) -> Program:
    """Like an outside service, it is not told where the shop's servers are."""
    port = stack.port("gateway")
    environment = {name: value for name, value in stack.settings.items() if name.startswith("DEMO_GATEWAY_")} | {
        "DEMO_MODE": "on",
        "DEMO_GATEWAY_DATA": str(stack.folder("gateway")),
        "DEMO_GATEWAY_WEBHOOK_URL": f"http://{HOST}:{stack.port('nginx')}/webhooks/demo",
    }
    return Program("gateway", command(port), port=port, ready=answers_http(port, "/healthz"), environment=environment)


def command(port: int) -> list[str | Path]:
    return [VENV / "bin" / "gunicorn", "--config=python:shop.payments.demo_provider.gunicorn", f"--bind={HOST}:{port}"]
