"""Launches nsjail with the sandbox's own configuration, once for each command line it reads."""

from __future__ import annotations

import functools
import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from benchmarks.measuring import seconds
from sandbox_service.jail.host import HostView
from sandbox_service.jail.policy import nsjail_config
from sandbox_service.jail.runner import spawn_nsjail
from sandbox_service.jail.stage import enter_stage
from sandbox_service.jail.toolbox import build_toolbox


@contextmanager
def bare_launches() -> Iterator[Callable[[list[str]], float]]:
    """A function that times one launch. The launcher needs a mount namespace, so runs apart."""
    command = [sys.executable, "-m", __name__]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as launcher:

        def launch(argv: list[str]) -> float:
            assert launcher.stdin and launcher.stdout
            print(json.dumps(argv), file=launcher.stdin, flush=True)
            return float(launcher.stdout.readline())

        yield launch


def _launch(config: str, argv: list[str]) -> None:
    _, status = os.waitpid(spawn_nsjail(config, argv, output=2, log=2, control=2), 0)
    assert status == 0


def _main() -> None:
    stage = enter_stage()
    host = HostView(stage, build_toolbox(stage.new_folder()))
    config = nsjail_config(stage, host.mounts)
    for line in sys.stdin:
        print(seconds(functools.partial(_launch, config, json.loads(line))), flush=True)


if __name__ == "__main__":
    _main()
