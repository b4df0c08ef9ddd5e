"""How the demo provider signs a webhook, and how its receiver checks one."""

import hmac
import re
import time

HEADER = "Demo-Signature"
PING = b'{"ping": true}'  # The body of a webhook that only tries the way to the shop.
MAX_AGE = 300


def sign(body: bytes, *, secret: str, at: float) -> str:
    # The time is signed too, so that a recorded request cannot be replayed for long.
    digest = hmac.new(secret.encode(), b"%d.%b" % (at, body), "sha256")
    return f"t={int(at)},v1={digest.hexdigest()}"


def check(body: bytes, header: str, *, secret: str) -> None:
    if not (parts := re.fullmatch(r"t=([0-9]{1,12}),v1=[0-9a-f]{64}", header)):
        raise ValueError(f"{HEADER} is missing or malformed")
    signed_at = int(parts[1])
    if not hmac.compare_digest(header, sign(body, secret=secret, at=signed_at)):
        raise ValueError("the signature does not match")
    if abs(time.time() - signed_at) > MAX_AGE:
        raise ValueError(f"the signature's time is more than {MAX_AGE} s from now")
