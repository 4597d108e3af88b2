"""How bytes lie in the database: compressed, and if large, in parts that versions share.

Parts end where their content says, so a change anywhere in a file makes only a few new ones.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import zstandard
from pyfastcdc import FastCDC

from whetstone.trees import Content

# A row's encoding. The data of a row in PARTS is its parts' digests, each naming another row.
PLAIN, ZSTD, PARTS = 0, 1, 2

LARGEST_PART = 128 * 1024
_USUAL_PART = 32 * 1024
_DIGEST_BYTES = 32
# A row's key, its other columns and its place in an index.
_ROW_OVERHEAD = 100


class Row(NamedTuple):
    digest: bytes
    encoding: int
    data: bytes

    @property
    def size(self) -> int:
        return _ROW_OVERHEAD + len(self.data)


def pack(pieces: Iterable[Content], stored_parts: Iterable[bytes] = ()) -> Iterator[Row]:
    """The rows for these pieces, less the parts that are stored. A piece follows its parts."""
    seen = set(stored_parts)
    for piece in pieces:
        if len(piece.data) <= LARGEST_PART:
            yield _whole(piece.digest, piece.data)
            continue
        digests = []
        for part in FastCDC(_USUAL_PART, max_size=LARGEST_PART).cut_buf(piece.data):
            digests.append(digest := hashlib.sha256(part.data).digest())
            if digest not in seen:
                seen.add(digest)
                yield _whole(digest, bytes(part.data))
        yield Row(piece.digest, PARTS, b"".join(digests))


def parts_named(data: bytes) -> list[bytes]:
    return [data[start : start + _DIGEST_BYTES] for start in range(0, len(data), _DIGEST_BYTES)]


def encoded(encoding: int, data: bytes) -> bytes:
    return zstandard.compress(data) if encoding == ZSTD else data


def decoded(encoding: int, data: bytes) -> bytes:
    return zstandard.decompress(data) if encoding == ZSTD else data


def _whole(digest: bytes, data: bytes) -> Row:
    smaller = encoded(ZSTD, data)
    return Row(digest, ZSTD, smaller) if len(smaller) < len(data) else Row(digest, PLAIN, data)
