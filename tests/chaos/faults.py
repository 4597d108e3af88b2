"""Things that go wrong in a cluster. Each blocks until the cluster is whole again."""

import functools
import itertools
import signal
import threading
import time
from contextlib import suppress

import psycopg

from tests.chaos.cluster import SERVICES
from tests.support.commands import descendants
from tests.support.jobs import job_processes, paused, send

# HTTP/2's own pings and window updates are smaller.
_SMALLEST_REPLY = 100
# A job that SIGKILL ends three times running is taken to have caused it.
_VOLLEYS = 2
_SEARCH_SECONDS = 3
# Longer than either end of a connection to the database waits for the other.
_PARTITION_SECONDS = 45
_FAILOVER_SECONDS = 3
_FULL_SECONDS = 10


def kill(cluster, chance, name, count=1):
    victims = chance.sample(cluster.replicas[name], count)
    for victim in victims:
        victim.kill()
    for victim in victims:
        victim.start()
    for victim in victims:
        victim.wait_until_serving()


def terminate(cluster, chance):
    victim = chance.choice(cluster.replicas[chance.choice(SERVICES)])
    victim.stop()
    victim.start().wait_until_serving()


def crash_database(cluster, chance):
    cluster.database.restart(mode="immediate")


def restart_database(cluster, chance):
    cluster.database.restart(mode="fast")


def fail_over(cluster, chance):
    cluster.databases.fail_over(_FAILOVER_SECONDS)


def lose_primary(cluster, chance):
    """Its address answers nothing until the env replicas have found the other by themselves."""
    databases = cluster.databases
    with databases.links[databases.primary].cut():
        databases.fail_over(_FAILOVER_SECONDS)
        sessions = f"SELECT 1 FROM pg_stat_activity WHERE datname = '{databases.name}'"
        databases.primary.wait_for(f"{sessions} AND query = 'COMMIT'")


def cut_off_database(cluster, chance):
    with cluster.databases.links[cluster.database].cut():
        time.sleep(_PARTITION_SECONDS)


def cut_off_replica(cluster, chance, name):
    with chance.choice(cluster.links[name]).cut():
        time.sleep(_PARTITION_SECONDS)


def fill_disk(cluster, chance):
    """PostgreSQL exits if its log cannot grow. It is then started, as a service manager would."""
    database = cluster.database
    complaints = database.log.read_text().count("No space left")
    database.disk.fill()
    time.sleep(_FULL_SECONDS / 2)
    with suppress(psycopg.OperationalError):
        database.execute("SELECT pg_logical_emit_message(true, '', repeat('x', 100000000))")
    time.sleep(_FULL_SECONDS / 2)
    database.disk.free()
    assert database.log.read_text().count("No space left") > complaints
    if not database.is_running():
        database.start()


def _running_jobs(sandboxes):
    """Their processes, or none if the episodes in play need no more jobs."""
    deadline = time.monotonic() + _SEARCH_SECONDS
    while time.monotonic() < deadline:
        if found := [pid for sandbox in sandboxes for pid in job_processes(sandbox)]:
            return found
        time.sleep(0.005)
    return []


def signal_jobs(cluster, chance, number):
    for _ in range(_VOLLEYS):
        found = _running_jobs(cluster.replicas["sandbox"])
        send(chance.sample(found, (len(found) + 1) // 2), number)
        time.sleep(0.1)


def pause_jobs(cluster, chance):
    with paused(_running_jobs(cluster.replicas["sandbox"])):
        time.sleep(cluster.pause_seconds)


def pause_sandbox(cluster, chance, with_jails):
    victim = chance.choice(cluster.replicas["sandbox"])
    _running_jobs([victim])
    pid = victim.process.pid
    with paused([pid]), paused(descendants(pid) if with_jails else []):
        time.sleep(cluster.pause_seconds)


_COMMON = {
    **{f"kill one {name}": functools.partial(kill, name=name) for name in SERVICES},
    "crash the database": crash_database,
    "stop one replica with SIGTERM": terminate,
    "kill jobs": functools.partial(signal_jobs, number=signal.SIGKILL),
    "pause a sandbox and its jails": functools.partial(pause_sandbox, with_jails=True),
}
_RARE = {
    **{f"kill every {name}": functools.partial(kill, name=name, count=2) for name in SERVICES},
    "restart the database": restart_database,
    "end jobs with SIGTERM": functools.partial(signal_jobs, number=signal.SIGTERM),
    "pause jobs": pause_jobs,
    "pause a sandbox": functools.partial(pause_sandbox, with_jails=False),
}
_OF_MACHINES = {
    "fail over to the standby": fail_over,
    "cut off the primary, and fail over": lose_primary,
    "cut off the database": cut_off_database,
    **{f"cut off one {name}": functools.partial(cut_off_replica, name=name) for name in SERVICES},
    "fill the database's disk": fill_disk,
}


def schedule(chance):
    """Yields named faults without end. The first seven are the common ones, in some order.

    Later ones need a cluster with a standby.
    """
    for faults in itertools.cycle((_COMMON, _OF_MACHINES, _RARE, _COMMON)):
        yield from chance.sample(list(faults.items()), len(faults))


def lose_replies(cluster, chance, share, counts):
    """From now on, each service loses that share of its replies, and at least its fifth."""
    lock = threading.Lock()

    def loses(name, numbers, reply):
        # The database's worst reply to lose is the one that says a write is durable.
        if not (b"COMMIT\0" in reply if name == "database" else len(reply) >= _SMALLEST_REPLY):
            return False
        with lock:
            lost = next(numbers) == 5 or chance.random() < share
            counts[f"lose a reply from the {name}"] += lost
        return lost

    for name, links in cluster.links.items():
        decide = functools.partial(loses, name, itertools.count(1))
        for link in links:
            link.loses = decide
