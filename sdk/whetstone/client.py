"""The sync client: the async one's methods, run to their end over a blocking channel."""

from __future__ import annotations

import copy
import functools
from collections.abc import Callable, Coroutine, Iterable, Sequence
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from whetstone.action_methods import ActionMethods
from whetstone.actions import ActionLike
from whetstone.async_client import (
    DEFAULT_ADDRESS,
    DEFAULT_CONNECT_TIMEOUT,
    DEFAULT_TIMEOUT,
    AsyncClient,
)
from whetstone.async_episode import AsyncEpisode, EpisodeFacts
from whetstone.credentials import Tls
from whetstone.docker_server import DockerServer
from whetstone.local_server import Folder, LocalServer
from whetstone.results import Result
from whetstone.transport import BlockingTransport

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")
Wrapped = TypeVar("Wrapped")


def _run(coroutine: Coroutine[Any, Any, Value]) -> Value:
    try:
        coroutine.send(None)
    except StopIteration as end:
        value: Value = end.value
        return value
    raise AssertionError("a call over a blocking transport never suspends")


def _wrapping(
    method: Callable[Concatenate[Any, Arguments], Coroutine[Any, Any, Value]],
    wrap: Callable[[Value], Wrapped],
) -> Callable[Concatenate[Any, Arguments], Wrapped]:
    @functools.wraps(method)
    def call(self: Any, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Wrapped:
        return wrap(_run(method(self._inner, *args, **kwargs)))

    return call


def _blocking(
    method: Callable[Concatenate[Any, Arguments], Coroutine[Any, Any, Value]],
) -> Callable[Concatenate[Any, Arguments], Value]:
    return _wrapping(method, lambda value: value)


def _episode(inner: AsyncEpisode) -> Episode:
    return Episode(inner)


def _episodes(group: list[AsyncEpisode]) -> list[Episode]:
    return [Episode(inner) for inner in group]


class Episode(EpisodeFacts, ActionMethods[Result]):
    """Get one from a client. It takes one step at a time; fork it to take several at once."""

    def __init__(self, inner: AsyncEpisode) -> None:
        super().__init__(inner._handle)
        self._inner = inner

    @property
    def last(self) -> Result:
        return self._inner.last

    def step(self, action: ActionLike) -> Result:
        """Takes an action, typed or in its JSON form. See `AsyncEpisode.step`."""
        return _run(self._inner.step(action))

    finish = _blocking(AsyncEpisode.finish)
    fork = _wrapping(AsyncEpisode.fork, _episode)
    state = _blocking(AsyncEpisode.state)
    close = _blocking(AsyncEpisode.close)
    steps = _blocking(AsyncEpisode.steps)
    attach_transcript = _blocking(AsyncEpisode.attach_transcript)
    transcript = _blocking(AsyncEpisode.transcript)
    files = _blocking(AsyncEpisode.files)
    read_file = _blocking(AsyncEpisode.read_file)
    patch = _blocking(AsyncEpisode.patch)
    replay = _blocking(AsyncEpisode.replay)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        _run(self._inner.__aexit__(*error))


class _BlockingCalls(AsyncClient):
    _transport_type = BlockingTransport


class Client:
    """A connection to a Whetstone server, which threads may share.

    It may be pickled, or inherited by a forked process. Its options are those of `AsyncClient`.
    """

    def __init__(
        self,
        address: str = DEFAULT_ADDRESS,
        *,
        timeout: float = DEFAULT_TIMEOUT,
        connect_timeout: float = DEFAULT_CONNECT_TIMEOUT,
        token: str | None = None,
        tls: Tls | None = None,
    ) -> None:
        self.address = address
        self._inner = _BlockingCalls(
            address, timeout=timeout, connect_timeout=connect_timeout, token=token, tls=tls
        )

    def with_token(self, token: str | None) -> Self:
        """The same connection under another token, or none. Closing either closes both."""
        view = copy.copy(self)
        view._inner = self._inner.with_token(token)
        return view

    @classmethod
    def local(
        cls,
        tasks: Folder | Iterable[Folder] = (),
        data: Folder | None = None,
        *,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> Self:
        """Starts private services that end with this client. Without `data`, nothing is kept."""
        server = LocalServer(tasks, data)
        server.wait_until_ready()
        client = cls(server.address, timeout=timeout, token="", tls=False)
        client._inner._transport.server = server
        return client

    @classmethod
    def from_docker_image(
        cls,
        image: str,
        tasks: Folder | Iterable[Folder] = (),
        *,
        engine: str | None = None,
        run_options: Sequence[str] = (),
        timeout: float = DEFAULT_TIMEOUT,
    ) -> Self:
        """Starts a private server in a container. See `AsyncClient.from_docker_image`."""
        server = DockerServer(image, tasks, engine=engine, run_options=run_options)
        server.wait_until_ready()
        client = cls(server.address, timeout=timeout, token=server.token, tls=False)
        client._inner._transport.server = server
        return client

    reset = _wrapping(AsyncClient.reset, _episode)
    reset_group = _wrapping(AsyncClient.reset_group, _episodes)
    resume = _wrapping(AsyncClient.resume, _episode)
    get_episode = _wrapping(AsyncClient.get_episode, _episode)
    list_tasks = _blocking(AsyncClient.list_tasks)
    list_episodes = _blocking(AsyncClient.list_episodes)
    list_runs = _blocking(AsyncClient.list_runs)
    analytics = _blocking(AsyncClient.analytics)
    leaderboard = _blocking(AsyncClient.leaderboard)
    curriculum = _blocking(AsyncClient.curriculum)
    dependency_graph = _blocking(AsyncClient.dependency_graph)
    report_score = _blocking(AsyncClient.report_score)
    add_tasks = _blocking(AsyncClient.add_tasks)
    capabilities = _blocking(AsyncClient.capabilities)
    close = _blocking(AsyncClient.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()
