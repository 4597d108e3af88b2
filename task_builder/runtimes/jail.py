"""Runs a build step under nsjail, in the runtime as it stands so far, with no network."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from nsjail import locate_nsjail

from runtimes.extraction import resolve
from whetstone.errors import InfrastructureError, InvalidRequestError
from whetstone.limits import MIB

NOBODY = 65534
BUILD = "/build"
STEP_SECONDS = 1800

_NO_JAIL = 255
_DEVICES = ("null", "zero", "random", "urandom")
_SECCOMP = (
    "ERRNO(1) { ptrace, process_vm_readv, process_vm_writev, setns, unshare, mount, pivot_root,"
    " chroot, bpf, perf_event_open, userfaultfd, keyctl, add_key, request_key, open_by_handle_at }"
    " ERRNO(97) { socket(family) { family != 1 && family != 2 && family != 10 } } DEFAULT ALLOW"
)


def jail_owner() -> tuple[int, int]:
    """Who a step is to the host. Never root."""
    return (NOBODY, NOBODY) if os.geteuid() == 0 else (os.geteuid(), os.getegid())


def run_jailed(
    purpose: str,
    argv: Sequence[str],
    root: Path,
    env: Mapping[str, str],
    *,
    cwd: str = "/",
    writable: Mapping[str, Path] | None = None,
    shown: Mapping[str, Path] | None = None,
) -> str:
    """Returns the end of what it printed. It can change only /tmp and the `writable` folders."""
    folders = [
        *((target, source, True) for target, source in (writable or {}).items()),
        *((target, source, False) for target, source in (shown or {}).items()),
    ]
    covered = {"/dev", "/proc", "/tmp", *(target for target, _, _ in folders)}
    # The jail's own root holds the runtime's top folders, so that mounting adds nothing to them.
    mounts = [
        _mount(f"/{item.name}", src=os.readlink(item), is_symlink=True)
        if item.is_symlink()
        else _mount(f"/{item.name}", src=str(item), is_bind=True)
        for item in root.iterdir()
        if f"/{item.name}" not in covered
    ]
    mounts += [
        *(_mount(target, src=str(source), is_bind=True, rw=rw) for target, source, rw in folders),
        *(_mount(f"/dev/{name}", src=f"/dev/{name}", is_bind=True, rw=True) for name in _DEVICES),
        _mount("/dev/fd", src="/proc/self/fd", is_symlink=True),
        _mount("/dev/shm", fstype="tmpfs", rw=True, options="size=64m"),
        _mount("/tmp", fstype="tmpfs", rw=True, options="size=4g"),
        _mount("/proc", fstype="proc"),
    ]
    uid, gid = jail_owner()
    variables = {"HOME": "/tmp", "LANG": "C.UTF-8", "PYTHONHASHSEED": "0", **env}
    config = [
        f'mode: ONCE hostname: "jail" cwd: {_quoted(cwd)} log_level: ERROR nice_level: 0',
        f"time_limit: {STEP_SECONDS} rlimit_cpu: {STEP_SECONDS} rlimit_as: 16384",
        "rlimit_fsize: 1024 rlimit_nofile_type: HARD rlimit_nproc: 4096 rlimit_nproc_type: VALUE",
        f'uidmap {{ inside_id: "{NOBODY}" outside_id: "{uid}" }}',
        f'gidmap {{ inside_id: "{NOBODY}" outside_id: "{gid}" }}',
        f"seccomp_string: {_quoted(_SECCOMP)}",
        *(f"envar: {_quoted(f'{name}={value}')}" for name, value in variables.items()),
        *mounts,
    ]
    program = find_program(root, env.get("PATH", ""), argv[0]) or argv[0]
    with tempfile.TemporaryDirectory(prefix="whetstone-step-") as scratch:
        settings, log, output = (Path(scratch, name) for name in ("config", "log", "output"))
        settings.write_text("\n".join(config))
        with output.open("w+b") as printed:
            options = [f"--config={settings}", f"--log={log}", "--", program, *argv[1:]]
            status = subprocess.call(
                [locate_nsjail(), *options],
                stdin=subprocess.DEVNULL,
                stdout=printed,
                stderr=printed,
                umask=0o022,
            )
            printed.seek(max(0, os.fstat(printed.fileno()).st_size - MIB))
            said = printed.read().decode(errors="replace")
        if status == _NO_JAIL and (complaint := log.read_text(errors="replace").strip()):
            raise InfrastructureError(
                f"no jail could start for {purpose}. Try `whetstone doctor`.\n{complaint[-600:]}"
            )
    if status:
        raise InvalidRequestError(f"{purpose} failed with status {status}:\n{said[-1500:].strip()}")
    return said


def find_program(root: Path, search_path: str, name: str) -> str:
    """Its path within the runtime, or nothing."""
    places = (os.path.join(folder, name) for folder in search_path.split(":") if folder[:1] == "/")
    return next((place for place in places if os.path.isfile(resolve(root, place))), "")


def _mount(target: str, **fields: str | bool) -> str:
    listed = " ".join(f"{name}: {_quoted(value)}" for name, value in fields.items())
    return f"mount {{ dst: {_quoted(target)} {listed} nosuid: true }}"


def _quoted(value: str | bool) -> str:
    return json.dumps(value, ensure_ascii=False)
