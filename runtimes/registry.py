"""One repository of an OCI registry. The sandbox only reads it, and `runtimes push` writes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from http import HTTPStatus
from typing import IO, Any, cast
from urllib.parse import unquote, urljoin, urlsplit
from urllib.request import parse_http_list, parse_keqv_list

import requests
import urllib3

from runtimes import oci
from runtimes.oci import ImageError, MissingError
from runtimes.store import Store
from whetstone.errors import InvalidRequestError

DEFAULT_REPOSITORY = "runtimes"
_TIMEOUTS = (10, 120)
_MANIFESTS = (
    oci.MANIFEST,
    oci.INDEX,
    "application/vnd.docker.distribution.manifest.v2+json",
    "application/vnd.docker.distribution.manifest.list.v2+json",
)


class Repository:
    def __init__(self, address: str) -> None:
        """`address` is `[http://][USER:PASSWORD@]HOST[:PORT]/NAME`. HTTPS is the default."""
        try:
            url = urlsplit(address if "://" in address else f"https://{address}")
            host, self._name = url.netloc.rpartition("@")[2], url.path.strip("/")
            valid = url.scheme in ("http", "https") and url.hostname and url.port != 0
        except ValueError:
            valid = False
        if not (valid and re.fullmatch(r"[a-z0-9]+([._/-]+[a-z0-9]+)*", self._name)):
            raise InvalidRequestError(
                "a registry's address looks like registry.example.com/runtimes, in lower case."
                " Put http:// before it if it has no TLS."
            )
        self._origin = f"{url.scheme}://{host}"
        self._login = (unquote(url.username), unquote(url.password or "")) if url.username else None
        self._token = ""
        self._wants_login = False

    @classmethod
    def of_runtimes(cls, address: str) -> Repository:
        """The repository's name may be left out."""
        address = address.strip().rstrip("/")
        named = "/" in address.rpartition("://")[2].rpartition("@")[2]
        return cls(address if named else f"{address}/{DEFAULT_REPOSITORY}")

    def __str__(self) -> str:
        return f"{self._origin}/{self._name}"

    def open_manifest(self, reference: str) -> AbstractContextManager[IO[bytes]]:
        return self._open("manifests", reference, {"Accept": ", ".join(_MANIFESTS)})

    def open_blob(self, digest: str) -> AbstractContextManager[IO[bytes]]:
        return self._open("blobs", digest, {})

    def push(self, store: Store, digest: str) -> int:
        """Returns how many bytes were sent. The tag keeps the registry from collecting it."""
        manifest = oci.manifest_bytes(store, digest)
        sent = 0
        for blob in oci.parse(oci.Manifest, manifest).blobs:
            if self._send("HEAD", f"blobs/{blob.digest}").ok:
                continue
            upload = _accepted(self._send("POST", "blobs/uploads/"))
            with store.open_blob(blob.digest) as content:
                place = urljoin(upload.url, upload.headers.get("Location", ""))
                kind = {"Content-Type": "application/octet-stream"}
                reply = self._send("PUT", place, kind, params={"digest": blob.digest}, data=content)
            _accepted(reply)
            sent += blob.size
        tag = f"manifests/runtime-{digest.removeprefix('sha256:')}"
        _accepted(self._send("PUT", tag, {"Content-Type": oci.MANIFEST}, data=manifest))
        return sent

    @contextmanager
    def _open(self, sort: str, reference: str, headers: dict[str, str]) -> Iterator[IO[bytes]]:
        headers = {**headers, "Accept-Encoding": "identity"}
        with self._send("GET", f"{sort}/{reference}", headers, stream=True) as reply:
            if reply.status_code == HTTPStatus.NOT_FOUND:
                raise MissingError(f"{reference} is not there")
            try:
                yield cast(IO[bytes], _accepted(reply).raw)
            except urllib3.exceptions.HTTPError as error:
                raise ImageError(f"the download broke off: {error}") from None

    def _send(
        self, method: str, path: str, headers: dict[str, str] | None = None, **options: Any
    ) -> requests.Response:
        url = urljoin(f"{self._origin}/v2/{self._name}/", path)
        ours = url.startswith(f"{self._origin}/")

        def attempt() -> requests.Response:
            token = {"Authorization": f"Bearer {self._token}"} if self._token and ours else {}
            login = self._login if self._wants_login and ours else None
            sent = {**(headers or {}), **token}
            return requests.request(
                method, url, headers=sent, auth=login, timeout=_TIMEOUTS, **options
            )

        try:
            reply = attempt()
            if reply.status_code == HTTPStatus.UNAUTHORIZED and ours:
                reply.close()
                self._answer(reply.headers.get("WWW-Authenticate", ""))
                if hasattr(options.get("data"), "seek"):
                    options["data"].seek(0)
                reply = attempt()
        except requests.RequestException as error:
            raise ImageError(f"the registry cannot be reached: {error}") from None
        return reply

    def _answer(self, challenge: str) -> None:
        scheme, _, rest = challenge.partition(" ")
        self._wants_login = scheme.lower() == "basic"
        if scheme.lower() == "bearer":
            asked = parse_keqv_list([item for item in parse_http_list(rest) if "=" in item[:-1]])
            realm = asked.pop("realm", "")
            reply = requests.get(realm, params=asked, auth=self._login, timeout=_TIMEOUTS)
            granted = _accepted(reply).json()
            self._token = granted.get("token") or granted.get("access_token", "")


def _accepted(reply: requests.Response) -> requests.Response:
    if reply.ok:
        return reply
    said = next(reply.iter_content(300), b"").decode(errors="replace").strip()
    raise ImageError(f"the registry answered {reply.status_code} {reply.reason}: {said}")
