"""Installs from conda-forge: `conda_forge.py FOLDER PREFIX SPEC...`. No package's script is run.

It has a process of its own, since py-rattler brings its own threads and takes the process's umask.
"""

from __future__ import annotations

import asyncio
import json
import os
import sys

import rattler

from runtimes.store import cache_home


async def install(folder: str, prefix: str, specs: list[str]) -> dict[str, str]:
    cache = cache_home() / "conda"
    records = await rattler.solve(
        [os.environ.get("WHETSTONE_CONDA_CHANNEL") or "conda-forge"],
        specs,
        gateway=rattler.Gateway(cache_dir=cache / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(
        records,
        folder,
        cache_dir=cache / "packages",
        alternative_target_prefix=prefix,
        execute_link_scripts=False,
        show_progress=False,
    )
    return {record.name.normalized: str(record.version) for record in records}


if __name__ == "__main__":
    try:
        print(json.dumps(asyncio.run(install(sys.argv[1], sys.argv[2], sys.argv[3:]))), flush=True)
    except Exception as error:  # py-rattler's errors have no common class.
        print(error, file=sys.stderr, flush=True)
        os._exit(1)
    os._exit(0)  # Its threads can crash an interpreter that is shutting down.
