"""Each run's place in the curriculum: one for every kind, and one across kinds."""

from __future__ import annotations

from sqlalchemy import Connection, bindparam, select

from env_service.store.engines import insert_missing
from env_service.store.records import Episode
from env_service.store.schema import curricula
from service_base.curriculum import Standing

_THIS_ONE = (
    curricula.c.owner == bindparam("of_owner"),
    curricula.c.run == bindparam("of_run"),
    curricula.c.kind == bindparam("of_kind"),
)
_READ = select(curricula.c.level, curricula.c.recent_scores).where(*_THIS_ONE)
_READ_TO_CHANGE = _READ.with_for_update()
_UPDATE = curricula.update().where(*_THIS_ONE)


def read_standing(connection: Connection, owner: str, run: str, kind: str) -> Standing:
    row = connection.execute(_READ, {"of_owner": owner, "of_run": run, "of_kind": kind}).first()
    return Standing(*row) if row else Standing()


def read_standings(
    connection: Connection, owner: str | None, run: str, kind: str
) -> dict[str, Standing]:
    """By owner. None stands for every owner."""
    query = select(*curricula.c["owner", "level", "recent_scores"]).where(
        curricula.c.run == run, curricula.c.kind == kind
    )
    if owner is not None:
        query = query.where(curricula.c.owner == owner)
    return {name: Standing(*standing) for name, *standing in connection.execute(query)}


def lane_of(episode: Episode) -> tuple[str, str] | None:
    """The same for all the steps that will change one run's rows."""
    return None if episode.final_score is None else (episode.owner, episode.run)


def record_score(connection: Connection, episode: Episode, score: float) -> None:
    owner, run, scopes = episode.owner, episode.run, ("", episode.kind)
    blank = [
        {"owner": owner, "run": run, "kind": scope, **Standing()._asdict()} for scope in scopes
    ]
    # Singly: the driver would pipeline a list, and the server times no silence in a pipeline.
    for row in blank:
        connection.execute(insert_missing(connection, curricula), row)
    for scope in scopes:
        key = {"of_owner": owner, "of_run": run, "of_kind": scope}
        before = Standing(*connection.execute(_READ_TO_CHANGE, key).one())
        if (after := before.after(episode.difficulty, score)) is not before:
            connection.execute(_UPDATE, {**key, **after._asdict()})
