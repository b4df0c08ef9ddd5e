"""Whether this is staging, where nothing may be able to take real money. Its gateway reads this, and no settings."""

import re
from hashlib import sha256

from config import env

IS_ON = env.flag("STAGING_MODE", False)
KEY = env.text("STAGING_KEY", "")
GATEWAY_SECRET = sha256(f"gateway {KEY}".encode()).hexdigest()

if IS_ON:
    if env.DEMO_MODE:
        env.refuse("STAGING_MODE", "off in a demo, whose secrets everyone knows")
    if not re.fullmatch(r"[!-~]{32,}", KEY) or KEY.startswith("demo-"):
        env.refuse("STAGING_KEY", "a secret of at least 32 ASCII characters with no space", show_value=False)
    if not re.match(r"\Z|[a-z]+_test_", env.text("STRIPE_SECRET_KEY", "")):
        env.refuse("STRIPE_SECRET_KEY", "empty or a test key, and no live one, with STAGING_MODE=on", show_value=False)
    if env.text("PAYMENT_GATEWAY", "").lower() not in ("", "demo"):
        env.refuse("PAYMENT_GATEWAY", "demo or empty with STAGING_MODE=on")
