"""Things that go wrong in a cluster. Each blocks until the cluster is whole again."""

import functools
import itertools
import threading

from tests.chaos.cluster import SERVICES

# HTTP/2's own pings and window updates are smaller.
_SMALLEST_REPLY = 100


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


_COMMON = {
    **{f"kill one {name}": functools.partial(kill, name=name) for name in SERVICES},
    "crash the database": crash_database,
    "stop one replica with SIGTERM": terminate,
}
_RARE = {
    **{f"kill every {name}": functools.partial(kill, name=name, count=2) for name in SERVICES},
    "restart the database": restart_database,
}


def schedule(chance):
    """Yields named faults without end. The first five are the common ones, in some order."""
    for faults in itertools.cycle((_COMMON, _RARE, _COMMON)):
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
