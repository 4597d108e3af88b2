"""Whetstone's client. It needs only grpcio and protobuf."""

from whetstone.actions import ActionLike, action_to_json, to_action
from whetstone.async_client import AsyncClient
from whetstone.async_episode import AsyncEpisode
from whetstone.client import Client, Episode
from whetstone.errors import (
    AccessDeniedError,
    BrokenTaskError,
    CallerError,
    EpisodeNotFoundError,
    EpisodeOverError,
    InfrastructureError,
    InvalidRequestError,
    OverloadedError,
    StaleStepError,
    TaskNotFoundError,
    UnauthenticatedError,
    WhetstoneError,
)
from whetstone.results import Result, Step

__all__ = [
    "AccessDeniedError",
    "ActionLike",
    "AsyncClient",
    "AsyncEpisode",
    "BrokenTaskError",
    "CallerError",
    "Client",
    "Episode",
    "EpisodeNotFoundError",
    "EpisodeOverError",
    "InfrastructureError",
    "InvalidRequestError",
    "OverloadedError",
    "Result",
    "StaleStepError",
    "Step",
    "TaskNotFoundError",
    "UnauthenticatedError",
    "WhetstoneError",
    "action_to_json",
    "to_action",
]
