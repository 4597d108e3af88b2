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
    return grpc.ssl_channel_credentials(read_authority(tls)) if tls else None


def read_authority(tls: Tls) -> bytes | None:
    """The certificate to trust, if `tls` names one."""
    try:
        return Path(tls).expanduser().read_bytes() if tls and tls is not True else None
    except OSError as error:
        raise InvalidRequestError(f"cannot read the certificate {tls}: {error.strerror}") from None
