"""`conda_forge.py PREFIX CACHE PIN…`: install programs from conda-forge, with no conda."""

import asyncio
import os
import sys
from pathlib import Path

import rattler


async def install(prefix: Path, cache: Path, pins: list[str]) -> None:
    records = await rattler.solve(
        ["conda-forge"],
        pins,
        gateway=rattler.Gateway(cache_dir=cache / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=cache / "packages", show_progress=False)


if __name__ == "__main__":
    status = 0
    try:
        asyncio.run(install(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:]))
    except Exception as error:
        print(f"conda-forge: {error}", file=sys.stderr, flush=True)
        status = 1
    # Rattler's threads outlive its calls, and can crash a Python that is shutting down around them.
    os._exit(status)
