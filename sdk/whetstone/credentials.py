"""Bearer tokens and TLS, in the forms that gRPC takes."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import TypeAlias

import grpc

from whetstone.errors import AccessDeniedError, InvalidRequestError

Tls: TypeAlias = bool | str | os.PathLike[str]
Metadata: TypeAlias = tuple[tuple[str, str], ...]

TOKEN_PATTERN = re.compile(r"[!-~]{1,1024}")


def bearer(token: str) -> Metadata:
    if not (token := token.strip()):
        return ()
    if not TOKEN_PATTERN.fullmatch(token):
        raise AccessDeniedError("a token is up to 1,024 ASCII characters, with no spaces")
    return (("authorization", f"Bearer {token}"),)


def channel_credentials(tls: Tls) -> grpc.ChannelCredentials | None:
    if not tls:
        return None
    try:
        authority = None if tls is True else Path(tls).expanduser().read_bytes()
    except OSError as error:
        raise InvalidRequestError(f"cannot read the certificate {tls}: {error.strerror}") from None
    return grpc.ssl_channel_credentials(authority)
