"""The files of /etc that every job has, whatever it runs on."""

from __future__ import annotations

NOBODY = 65534

IDENTITY = {
    "/etc/passwd": f"agent:x:{NOBODY}:{NOBODY}::/tmp:/bin/bash\n",
    "/etc/group": f"agent:x:{NOBODY}:\n",
    "/etc/hosts": "127.0.0.1 localhost jail\n::1 localhost\n",
}

_PORTS = {
    "echo": 7,
    "discard": 9,
    "daytime": 13,
    "qotd": 17,
    "ftp-data": 20,
    "ftp": 21,
    "ssh": 22,
    "telnet": 23,
    "smtp": 25,
    "time": 37,
    "whois": 43,
    "domain": 53,
    "tftp": 69,
    "gopher": 70,
    "finger": 79,
    "http": 80,
    "kerberos": 88,
    "pop3": 110,
    "nntp": 119,
    "ntp": 123,
    "imap": 143,
    "snmp": 161,
    "irc": 194,
    "ldap": 389,
    "https": 443,
    "submissions": 465,
    "syslog": 514,
    "rtsp": 554,
    "nntps": 563,
    "submission": 587,
    "ldaps": 636,
    "rsync": 873,
    "ftps": 990,
    "imaps": 993,
    "pop3s": 995,
    "socks": 1080,
    "nfs": 2049,
    "mysql": 3306,
    "svn": 3690,
    "sip": 5060,
    "postgresql": 5432,
    "amqp": 5672,
    "redis": 6379,
    "http-alt": 8080,
    "git": 9418,
    "www": 80,
    "imap2": 143,
}
_PROTOCOLS = {"ip": 0, "icmp": 1, "igmp": 2, "tcp": 6, "udp": 17, "ipv6": 41, "ipv6-icmp": 58}

NETWORK_NAMES = {
    "/etc/services": "".join(
        f"{name} {port}/{protocol}\n"
        for name, port in _PORTS.items()
        for protocol in ("tcp", "udp")
    ),
    "/etc/protocols": "".join(f"{n} {number} {n.upper()}\n" for n, number in _PROTOCOLS.items()),
}
"""Many hosts and images have none. An image's own are kept."""
