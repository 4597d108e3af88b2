"""Each episode's transcript, if its client attached one."""

from __future__ import annotations

import asyncio

from sqlalchemy import Connection, select

from env_service.store.database import Database
from env_service.store.engines import upsert
from env_service.store.episodes import hold_episode
from env_service.store.packing import ZSTD, decoded, encoded
from env_service.store.schema import transcripts
from whetstone.v1.transcript_pb2 import Transcript


class TranscriptStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def save(self, episode_id: str, transcript: Transcript) -> None:
        data = await asyncio.to_thread(encoded, ZSTD, transcript.SerializeToString())

        def write(connection: Connection) -> None:
            insert = upsert(connection.dialect.name, transcripts)
            replacing = insert.on_conflict_do_update(
                index_elements=["episode_id"], set_={"data": insert.excluded.data}
            )
            connection.execute(replacing, {"episode_id": episode_id, "data": data})
            hold_episode(connection, episode_id)

        await self._database.write(write)

    async def load(self, episode_id: str) -> Transcript | None:
        query = select(transcripts.c.data).where(transcripts.c.episode_id == episode_id)

        def read(connection: Connection) -> Transcript | None:
            data = connection.scalar(query)
            return None if data is None else Transcript.FromString(decoded(ZSTD, data))

        return await self._database.read(read)
