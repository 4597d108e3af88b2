"""nsjail's configuration."""

from __future__ import annotations

import json
from collections.abc import Iterable

from sandbox_service.inside.system_files import NOBODY
from sandbox_service.jail.commands import SYSTEM_PATH
from sandbox_service.jail.filesystem import Mount
from sandbox_service.jail.stage import Stage
from sandbox_service.jail.toolbox import TOOLBOX

_ENVIRONMENT = {
    "PATH": f"{TOOLBOX}/bin:{SYSTEM_PATH}",
    "HOME": "/tmp",
    "USER": "agent",
    "LANG": "C.UTF-8",
    "TZ": "UTC",
    "TERM": "dumb",
    "PAGER": "cat",
    "PYTHONHASHSEED": "0",
    # File times are uniform, so bytecode would look current after an edit of the same length.
    "PYTHONDONTWRITEBYTECODE": "1",
    "RUFF_NO_CACHE": "true",
    "GIT_AUTHOR_NAME": "agent",
    "GIT_AUTHOR_EMAIL": "agent@localhost",
    "GIT_COMMITTER_NAME": "agent",
    "GIT_COMMITTER_EMAIL": "agent@localhost",
    "GIT_EDITOR": "true",
    "GIT_OPTIONAL_LOCKS": "0",
    # A thread for each of a large host's cores would use up the job's processes.
    "RAYON_NUM_THREADS": "2",
    "GOMAXPROCS": "2",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}

# inside/confinement.py adds to this once a job's namespaces exist.
_SECCOMP = """
#define AF_UNIX 1
#define AF_INET 2
#define AF_INET6 10
ERRNO(1) {
  process_vm_readv, process_vm_writev, kcmp, setns, chroot,
  bpf, perf_event_open, userfaultfd, keyctl, add_key, request_key, syslog, acct, quotactl,
  init_module, finit_module, delete_module, kexec_load, reboot, swapon, swapoff,
  open_by_handle_at, name_to_handle_at, fanotify_init, personality
}
// Other families reach past a network namespace, as vsock does, or into rarely used kernel code.
ERRNO(97) {
  socket(family) { family != AF_UNIX && family != AF_INET && family != AF_INET6 },
  socketpair(family) { family != AF_UNIX }
}
// Memory that belongs to no process would escape the watchdog.
ERRNO(38) { memfd_create, shmget, msgget, semget }
// A job that could give up its turn on the CPU could pass for a starved one, which is an outage.
ERRNO(0) { sched_yield, setpriority, sched_setscheduler, sched_setattr, sched_setaffinity }
DEFAULT ALLOW
"""


def nsjail_config(stage: Stage, mounts: Iterable[Mount]) -> str:
    lines = [
        'mode: ONCE hostname: "jail" cwd: "/" log_level: WARNING',
        # The runner is long-lived; the service times each job.
        "time_limit: 0 rlimit_cpu_type: INF nice_level: 0",
        # Addresses decide hashes such as None's, and so the order of sets and the names of tests.
        # Hiding them protects nothing here: a job is a fork of the processes above it.
        "persona_addr_no_randomize: true",
        # Node reserves 10 GiB of addresses for each WebAssembly module.
        "rlimit_as: 65536 rlimit_fsize: 1024 rlimit_nofile_type: HARD rlimit_core: 0",
        "rlimit_stack: 8 rlimit_stack_type: VALUE rlimit_nproc_type: HARD",
        "rlimit_msgqueue: 0 rlimit_msgqueue_type: VALUE",
        # Without an outside id, a jail started by root would be root on the host.
        f'uidmap {{ inside_id: "{NOBODY}" outside_id: "{stage.uid}" }}',
        f'gidmap {{ inside_id: "{NOBODY}" outside_id: "{stage.gid}" }}',
        *(f"envar: {json.dumps(f'{name}={value}')}" for name, value in _ENVIRONMENT.items()),
        *(f"seccomp_string: {json.dumps(line)}" for line in _SECCOMP.splitlines()),
        *map(str, mounts),
    ]
    return "\n".join(lines)
