"""The hash chain, which is checked without parsing an entry. See docs/format.md."""

from hashlib import sha256

GENESIS = b"0" * 64


def digest(data: bytes) -> bytes:
    return sha256(data).hexdigest().encode()


def link(previous: bytes, public: bytes, private_digest: bytes) -> bytes:
    return digest(b"\n".join((previous, public, private_digest)))


def frame(previous: bytes, public: bytes, private: bytes) -> bytes:
    return b"\n".join((link(previous, public, digest(private)), public, private))


def unframe(stored: bytes) -> tuple[bytes, bytes, bytes]:
    """An entry's hash, public part and private part."""
    public, _newline, private = stored[65:].partition(b"\n")
    return stored[:64], public, private


def public_of(stored: bytes) -> bytes:
    return stored[65 : stored.index(b"\n", 65)]


def follows(previous: bytes, stored: bytes) -> bool:
    claimed, public, private = unframe(stored)
    return claimed == link(previous, public, digest(private))
