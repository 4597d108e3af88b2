"""Who may call a service. No message from here quotes a token."""

from __future__ import annotations

import hashlib
import ipaddress
import logging
import time
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from service_base.settings import ServiceSettings
from whetstone.credentials import TOKEN_PATTERN
from whetstone.errors import InvalidRequestError, UnauthenticatedError

DEFAULT_OPEN_EPISODES = 20_000
_SHORTEST_TOKEN = 16
_REREAD_SECONDS = 5

_log = logging.getLogger(__name__)


class Caller(NamedTuple):
    name: str = ""
    """Episodes belong to the name, so a token can be replaced without losing them."""
    admin: bool = True
    max_open_episodes: int | None = None

    @property
    def scope(self) -> str | None:
        """Whose episodes it sees. None means everyone's."""
        return None if self.admin else self.name


def _checked(token: str) -> str:
    token = token.strip()
    if len(token) < _SHORTEST_TOKEN or not TOKEN_PATTERN.fullmatch(token):
        raise ValueError(
            f"a token is {_SHORTEST_TOKEN} to 1,024 ASCII characters with no spaces."
            " `openssl rand -hex 24` makes one"
        )
    return token


class _Entry(BaseModel):
    model_config = ConfigDict(extra="forbid")

    name: str = Field(pattern=r"^[\w.@-]{1,100}$")
    token: Annotated[str, AfterValidator(_checked)]
    admin: bool = False
    max_open_episodes: int = Field(default=DEFAULT_OPEN_EPISODES, ge=0)


class _TokensFile(BaseModel):
    model_config = ConfigDict(extra="forbid")

    format: Literal[1] = 1
    tokens: list[_Entry]


def _key(token: str) -> bytes:
    """Looking up a hash gives away nothing through timing."""
    return hashlib.sha256(token.encode(errors="replace")).digest()


class Access:
    """With no tokens configured, every call is an admin's."""

    def __init__(self, read: Callable[[], dict[bytes, Caller]], *, is_open: bool) -> None:
        self.open = is_open
        self._read = read
        self._callers = read()
        self._read_at = time.monotonic()

    @staticmethod
    def for_trainers(settings: ServiceSettings) -> Access:
        """For the env service and the gateway."""
        is_open = not (settings.token or settings.tokens_file)
        access = Access(lambda: _trainers(settings), is_open=is_open)
        return access._guarding(settings, "WHETSTONE_TOKEN or WHETSTONE_TOKENS_FILE")

    @staticmethod
    def for_services(settings: ServiceSettings) -> Access:
        """For the sandbox and the graders, which no trainer's token opens."""
        token = service_token(settings)
        access = Access(lambda: {_key(token): Caller()}, is_open=not token)
        return access._guarding(settings, "WHETSTONE_SERVICE_TOKEN")

    def caller(self, token: str) -> Caller:
        if self.open:
            return Caller()
        if time.monotonic() > self._read_at + _REREAD_SECONDS:
            self._read_at = time.monotonic()
            try:
                self._callers = self._read()
            except InvalidRequestError as error:
                _log.warning("keeping the tokens as they were: %s", error)
        if found := self._callers.get(_key(token)):
            return found
        raise UnauthenticatedError(
            "this token is not known here"
            if token
            else "this server needs a token: pass `token=`, or set WHETSTONE_TOKEN"
        )

    def _guarding(self, settings: ServiceSettings, remedy: str) -> Access:
        if self.open and not (is_loopback(settings.host) or settings.allow_open_access):
            raise InvalidRequestError(
                f"anyone who can reach {settings.host} could run code here. Set {remedy},"
                " or WHETSTONE_ALLOW_OPEN_ACCESS=true on a network that you trust."
            )
        return self


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def bearer_token(authorization: str) -> str:
    scheme, _, token = authorization.strip().partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def service_token(settings: ServiceSettings) -> str:
    """What services show each other, or nothing."""
    if settings.service_token_file:
        return _setting("SERVICE_TOKEN_FILE", _text(settings.service_token_file))
    token = settings.service_token.get_secret_value()
    return token and _setting("SERVICE_TOKEN", token)


def _setting(name: str, token: str) -> str:
    try:
        return _checked(token)
    except ValueError as error:
        raise InvalidRequestError(f"WHETSTONE_{name}: {error}") from None


def _text(file: Path) -> str:
    try:
        return file.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", "it is not UTF-8")
        raise InvalidRequestError(f"cannot read {file}: {cause}") from None


def _trainers(settings: ServiceSettings) -> dict[bytes, Caller]:
    entries = _entries(settings.tokens_file) if settings.tokens_file else []
    pairs = [(e.token, Caller(e.name, e.admin, e.max_open_episodes)) for e in entries]
    if token := settings.token.get_secret_value():
        pairs.append((_setting("TOKEN", token), Caller(max_open_episodes=DEFAULT_OPEN_EPISODES)))
    callers = {_key(token): caller for token, caller in pairs}
    if len(callers) < len(pairs) or _key(service_token(settings)) in callers:
        raise InvalidRequestError("no two tokens may be equal, the service token included")
    return callers


def _entries(file: Path) -> list[_Entry]:
    try:
        return _TokensFile.model_validate(tomllib.loads(_text(file))).tokens
    except tomllib.TOMLDecodeError as error:
        raise InvalidRequestError(f"{file}: not valid TOML: {error}") from None
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
        raise InvalidRequestError(f"{file}: {'; '.join(problems)}") from None
