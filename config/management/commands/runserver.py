import socket
from typing import Any

from django.contrib.staticfiles.management.commands import runserver


class Command(runserver.Command):
    default_addr = "localhost"  # The shop's own host, so that both have the same cookies.

    def handle(self, *args: Any, **options: Any) -> None:
        """The running shop has Django's usual port."""
        if not options["addrport"]:
            self.default_port = str(next((port for port in range(8000, 8100) if _is_free(port)), 8000))
        super().handle(*args, **options)


def _is_free(port: int) -> bool:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        return False
    return True
