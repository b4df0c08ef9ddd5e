"""`as_nobody.py switch|namespace COMMAND…`: become `nobody`, then become the command.

`nobody` cannot enter root's home. For a checkout in such a place, a user namespace gives the command
nobody's id and none of root's privileges, while files still see root as its owner.
"""

import os
import pwd
import sys
from pathlib import Path


def become_nobody(way: str) -> None:
    nobody = pwd.getpwnam("nobody")
    if way == "switch":
        os.setgroups([])
        os.setgid(nobody.pw_gid)
        os.setuid(nobody.pw_uid)
    else:
        os.unshare(os.CLONE_NEWUSER)
        Path("/proc/self/uid_map").write_text(f"{nobody.pw_uid} 0 1")


if __name__ == "__main__":
    way, *command = sys.argv[1:]
    try:
        become_nobody(way)
        os.execv(command[0], command)
    except (AttributeError, OSError):
        sys.exit(
            "PostgreSQL must run as the user nobody, who cannot enter the checkout or DATA_DIR. "
            "Move them somewhere open, such as /srv, or run ./dev as an ordinary user."
        )
