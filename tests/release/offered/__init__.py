"""What the code offers today, as lines of text with one fact each. A module here fills the file of its name."""

from . import api, commands, handlers, migrations, python, routes, settings

KINDS = {
    module.__name__.rpartition(".")[2]: module.facts
    for module in (api, commands, handlers, migrations, python, routes, settings)
}
