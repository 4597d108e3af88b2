"""Brings a database of any earlier version up to today's."""

from __future__ import annotations

import logging
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from whetstone.errors import InfrastructureError


def migrate(connection: Connection) -> None:
    """Runs within the caller's transaction, so a failed upgrade leaves nothing behind."""
    logging.getLogger("alembic").setLevel(logging.WARNING)
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    known = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]
    found = MigrationContext.configure(connection).get_current_revision()
    if found and found not in known:
        raise InfrastructureError(
            f"the database {connection.engine.url.database} has version {found}, and this release"
            f" reads versions up to {known[0]}. Upgrade Whetstone, or choose another database."
        )
    command.upgrade(config, "head")
