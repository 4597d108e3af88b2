"""Connects to whichever PostgreSQL server takes writes, so that neither end waits for ever."""

from __future__ import annotations

import re
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import ArgumentError

from whetstone.errors import InvalidRequestError

_CLIENT_SETTINGS = {
    "target_session_attrs": "read-write",
    # A server that vanishes must become an error, or it would hold a writer for ever.
    "connect_timeout": "5",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "tcp_user_timeout": "30000",
}
SESSION_SETTINGS = {
    # A replica that vanishes or freezes must lose its locks.
    "idle_in_transaction_session_timeout": "30s",
    "tcp_keepalives_idle": "10s",
    "tcp_keepalives_interval": "5s",
    "tcp_user_timeout": "30s",
    # Until then, a write that needs one of them steps aside for the writes that do not.
    "lock_timeout": "200ms",
}
# A query, since poolers refuse unknown settings at log-in. Those in the URL's `options` stand.
_APPLY_SETTINGS = """
    SELECT set_config(name, wanted, false)
    FROM unnest(%s::text[], %s::text[]) AS ours (name, wanted) JOIN pg_settings USING (name)
    WHERE source <> 'client'
"""
_READ_ONLY, _LOCK_NOT_AVAILABLE = "25006", "55P03"
_AROUND_HOSTS = re.compile(r"(postgres(?:ql)?(?:\+\w+)?://(?:[^:/]*(?::[^@]*)?@)?)([^/?]*)(.*)")


def engine_for(address: str, connections: int) -> Engine:
    try:
        engine = create_engine(_url(address), pool_size=connections, pool_use_lifo=True)
    except (ArgumentError, ValueError):
        # Their messages may quote the password.
        raise InvalidRequestError(
            "WHETSTONE_DATABASE_URL must be like postgresql://USER:PASSWORD@HOST/NAME,"
            " with any @ in the password written as %40"
        ) from None
    event.listen(engine, "connect", _apply_settings)
    event.listen(engine, "handle_error", _leave_read_only_server)
    return engine


def _url(address: str) -> URL:
    parts = _AROUND_HOSTS.fullmatch(address.strip())
    # An unescaped @ in the password leaves the rest of it in the host, where errors would show it.
    if not parts or "@" in parts[2]:
        raise ValueError
    before, hosts, after = parts.groups()
    # SQLAlchemy takes a list of servers only in the query.
    listed = _hosts_and_ports(hosts) if "," in hosts else {}
    url = make_url(before + after if listed else parts[0])
    query = {**_CLIENT_SETTINGS, **listed, **url.query}
    return url.set(drivername="postgresql+psycopg", query=query)


def _hosts_and_ports(hosts: str) -> dict[str, str]:
    from psycopg import ProgrammingError, conninfo  # Slow, and a server on SQLite has no need.

    try:
        return {k: str(v) for k, v in conninfo.conninfo_to_dict(f"postgresql://{hosts}").items()}
    except ProgrammingError:
        raise ValueError from None


def place_of(engine: Engine) -> str:
    url = engine.url
    hosts = ",".join(url.normalized_query.get("host", ())) or url.host or "the local socket"
    return f"{url.database} at {hosts}"


def _apply_settings(connection: Any, record: object) -> None:
    connection.autocommit = True
    connection.execute(_APPLY_SETTINGS, [list(SESSION_SETTINGS), list(SESSION_SETTINGS.values())])
    connection.autocommit = False


def _leave_read_only_server(context: ExceptionContext) -> None:
    """Has every pooled connection replaced, since new ones may reach a server that takes writes."""
    if getattr(context.original_exception, "sqlstate", None) == _READ_ONLY:
        context.is_disconnect = True


def allow_long_waits(connection: Connection) -> None:
    """For a transaction that may queue behind a long one, or work long between statements."""
    connection.exec_driver_sql("SET LOCAL lock_timeout = 0")
    connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = '10min'")


def met_a_lock(error: Exception) -> bool:
    return getattr(getattr(error, "orig", None), "sqlstate", None) == _LOCK_NOT_AVAILABLE
