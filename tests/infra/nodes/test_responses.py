import socket
from types import SimpleNamespace

import pytest
from gunicorn.config import Config
from gunicorn.http.wsgi import Response

from shop.infra.nodes.responses import WholeResponse


def writes(kind, headers, *parts):
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)  # Keeps each write apart.
    request = SimpleNamespace(version=(1, 1), method="GET", should_close=lambda: False)
    with ours, theirs:
        response = kind(request, ours, Config())
        response.start_response("200 OK", headers)
        for part in parts:
            response.write(part)
        response.close()
        ours.close()
        return [write.rpartition(b"keep-alive\r\n")[2] for write in iter(lambda: theirs.recv(1000), b"")]


@pytest.mark.parametrize(("kind", "count"), [(WholeResponse, 1), (Response, 2)])
def test_a_page_leaves_with_its_headers_where_gunicorns_own_would_follow_them(kind, count):
    sent = writes(kind, [("Content-Length", "4")], b"page")
    assert (len(sent), b"".join(sent)) == (count, b"Content-Length: 4\r\n\r\npage")


def test_a_stream_is_not_held_back():
    assert writes(WholeResponse, [], b"a", b"b") == [
        b"Transfer-Encoding: chunked\r\n\r\n1\r\na\r\n",
        b"1\r\nb\r\n",
        b"0\r\n\r\n",
    ]
