"""`python -m deploy.watch COMMAND…`: run it, and start it afresh whenever the code changes."""

import shlex
import sys
from pathlib import Path

import watchfiles

FOLDERS = [Path(__file__).resolve().parent.parent / name for name in ("config", "shop", "locale")]
# With DEBUG on, templates and static files are read anew for each request.
CODE = watchfiles.PythonFilter(extra_extensions=(".lua", ".sql", ".mo"))

if __name__ == "__main__":
    watchfiles.run_process(*FOLDERS, target=shlex.join(sys.argv[1:]), target_type="command", watch_filter=CODE)
