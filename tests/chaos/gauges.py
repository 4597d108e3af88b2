"""What a service and all its descendants hold and have used, read from /proc and its metrics."""

import os
import re
import tempfile
from contextlib import suppress
from pathlib import Path

import httpx
from prometheus_client.parser import text_string_to_metric_families

from tests.support.commands import eventually

_GONE = (FileNotFoundError, ProcessLookupError)


def _status(pid):
    """The fields of /proc/PID/stat that follow the name."""
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()


def family(pid):
    children = {}
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(*_GONE):
            children.setdefault(int(_status(folder.name)[1]), []).append(int(folder.name))
    members = [pid]
    for member in members:
        members += children.get(member, ())
    return members


def _total(pids, measure):
    total = 0
    for pid in pids:
        with suppress(*_GONE):
            total += measure(pid)
    return total


def cpu_seconds(pid):
    ticks = _total(family(pid), lambda member: sum(map(int, _status(member)[11:15])))
    return ticks / os.sysconf("SC_CLK_TCK")


class CpuAccount:
    """Counts jobs too, which `cpu_seconds` misses since nothing waits for them. It needs root."""

    def __enter__(self):
        own = re.search(r"cpuacct[^:]*:/(.*)", Path("/proc/self/cgroup").read_text())
        assert own, "this needs cgroup v1"
        self._group = Path(tempfile.mkdtemp(dir=Path("/sys/fs/cgroup/cpuacct", own[1])))
        self.launcher = ["sh", "-c", f'echo 0 > {self._group}/cgroup.procs && exec "$@"', "sh"]
        return self

    def seconds(self):
        return int((self._group / "cpuacct.usage").read_text()) / 1e9

    def __exit__(self, *error):
        eventually(lambda: not (self._group / "cgroup.procs").read_text())
        self._group.rmdir()


def _private_mib(pid):
    # Anonymous memory alone: a share of mapped libraries moves with what else the machine runs.
    lines = Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines()
    return sum(int(line.split()[1]) for line in lines if line.startswith("Pss_Anon:")) / 1024


def holdings(pid):
    members = family(pid)
    return {
        "memory MiB": _total(members, _private_mib),
        "descriptors": _total(members, lambda member: len(os.listdir(f"/proc/{member}/fd"))),
        "processes": len(members),
        "threads": len(os.listdir(f"/proc/{pid}/task")),
        "mounts": len(Path(f"/proc/{pid}/mountinfo").read_text().splitlines()),
    }


def caches(service):
    url = f"http://127.0.0.1:{service.env['WHETSTONE_METRICS_PORT']}/metrics"
    text = httpx.get(url, trust_env=False, timeout=60).text
    return {
        f"{sample.labels['cache']} cache MiB": sample.value / 2**20
        for metric in text_string_to_metric_families(text)
        for sample in metric.samples
        if sample.name == "whetstone_cache_bytes"
    }
