"""Django's settings. `.env.example` lists what can be set from outside."""

# isort: off
from .site import *  # noqa: F403
from .accounts import *  # noqa: F403
from .servers import *  # noqa: F403
from .limits import *  # noqa: F403
from .observing import *  # noqa: F403

# shop-only: begin
# Here and in other files, this mark is on the lines that docs/recipes/remove-the-shop.md deletes.
from .payments import *  # noqa: F403
from .pages import *  # noqa: F403
from .staging import *  # noqa: F403
# shop-only: end
