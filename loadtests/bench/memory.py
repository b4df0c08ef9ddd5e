from contextlib import suppress

import psutil

from deploy.local.stack import Stack
from deploy.local.supervisor import Supervisor


def largest_worker_megabytes(stack: Stack, *names: str) -> float:
    """Resident memory, counting in full the pages that a worker shares with its master."""
    processes, sizes = Supervisor(stack).processes(), [0]
    for name in names:
        for worker in psutil.Process(processes[name]["pid"]).children():
            with suppress(psutil.NoSuchProcess):
                sizes.append(worker.memory_info().rss)
    return max(sizes) / 1e6
