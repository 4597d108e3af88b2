"""`whetstone doctor`: says whether this machine can serve, by starting a real jail."""

from __future__ import annotations

import sys

import typer

from language_support.python import tools


def register(app: typer.Typer) -> None:
    app.command()(doctor)


def doctor() -> None:
    """Check that this machine can run the jail, and say what to change if it cannot."""
    if sys.platform != "linux":
        sys.exit("whetstone: serving needs Linux. The client works anywhere.")

    from nsjail import locate_nsjail

    from sandbox_service.jail.sandbox import open_sandbox
    from sandbox_service.settings import SandboxSettings

    settings = SandboxSettings()
    sandbox = open_sandbox(settings)
    sandbox.close()
    versions = sandbox.toolbox.versions
    facts = {
        "nsjail": locate_nsjail(),
        "jail's user": f"uid {sandbox.stage.uid} on this machine",
        "limits": f"{sandbox.limits_enforced_by}; {settings.job_memory_mb} MiB and"
        f" {settings.job_processes} processes a job, {settings.slots} jobs at once",
        "runtime": ", ".join(f"{name} {versions[name]}" for name in ("python", *tools.COMMANDS)),
    }
    for name, fact in facts.items():
        print(f"{name:<12} {fact}")
    print("A probe job ran in the jail. This machine can serve.")
