"""How a node stops, and when it sheds load. See docs/operating.md."""

from config import env

DRAIN_SECONDS = env.seconds("DRAIN_SECONDS", 5, least=0)
OVERLOAD_WAIT = env.seconds("OVERLOAD_WAIT", 3, least=0.1)
