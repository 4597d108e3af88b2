"""The script that Alembic runs for `migrate`."""

from alembic import context

if __name__ == "env_py":
    context.configure(connection=context.config.attributes["connection"])
    context.run_migrations()
