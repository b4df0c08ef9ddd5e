"""Django's settings, one file for each concern. `.env.example` lists what can be set from outside."""

# isort: off
from .site import *  # noqa: F403
from .accounts import *  # noqa: F403
from .database import *  # noqa: F403
from .redis import *  # noqa: F403
from .security import *  # noqa: F403
from .limits import *  # noqa: F403
from .jobs import *  # noqa: F403
from .files import *  # noqa: F403
from .mail import *  # noqa: F403
from .nodes import *  # noqa: F403
from .live import *  # noqa: F403
from .policy import *  # noqa: F403
from .observing import *  # noqa: F403

# shop-only: begin
# Here and in other files, this mark is on the lines that docs/recipes/remove-the-shop.md deletes.
from .selling import *  # noqa: F403
from .payments import *  # noqa: F403
from .pages import *  # noqa: F403
# shop-only: end
