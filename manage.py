#!/usr/bin/env python
"""Django's command line. With no settings of its own, it uses those of the shop that `./dev up` is running."""

import os
import sys

from django.core.management import execute_from_command_line

if __name__ == "__main__":
    module = os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    if sys.argv[1:2] == ["test"] and module == "config.settings":
        os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"  # Which starts servers, and so spares the shop's.
    execute_from_command_line(sys.argv)
