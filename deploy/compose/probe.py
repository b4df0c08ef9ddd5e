"""`probe.py PORT PATH`: a health check for the shop's image, which has neither curl nor wget."""

import socket
import sys

if __name__ == "__main__":
    port, path = sys.argv[1:]
    # A bare socket, since importing an HTTP client would cost far more than the request.
    with socket.create_connection(("127.0.0.1", int(port)), timeout=4) as connection:
        connection.sendall(f"GET {path} HTTP/1.0\r\nHost: localhost\r\n\r\n".encode())
        answer = connection.makefile("rb").read().decode(errors="replace")
    sys.exit(0 if answer.split()[1:2] == ["200"] else answer[:500] or "No answer.")
