"""The sheets of those who have left play. Years of retired foes must slow nothing."""

from collections.abc import Iterator, Mapping, MutableMapping
from functools import lru_cache
from typing import Annotated, TypeVar

from msgspec import Meta, Struct
from msgspec.json import decode, encode
from zlib_ng import zlib_ng

from ledger.errors import Damaged
from ledger.i18n import _
from ledger.model.entity import entry_that_added

T = TypeVar("T")
LARGEST_STATE = 2**27  # bytes; half a million characters
_SHELF = 4096  # entries; those whom they added share a shelf


class Packed(Struct, frozen=True, array_like=True):
    size: Annotated[int, Meta(gt=0)]  # once unpacked, so that the whole is bounded beforehand
    data: bytes


Shelf = dict[int, str] | Packed  # as it was changed, or still packed as it was loaded


class Archive(MutableMapping[int, str]):
    """Each sheet as JSON, by identity. Only the shelves that are read are unpacked."""

    def __init__(self, shelves: Mapping[int, Shelf] | None = None) -> None:
        self._shelves = dict(shelves or {})
        self._own: dict[int, dict[int, str]] = {}  # the shelves that no other archive holds

    def copy(self) -> "Archive":
        self._own = {}
        return Archive(self._shelves)

    def __contains__(self, who: object) -> bool:
        return isinstance(who, int) and who in self._read(_shelf_of(who))

    def __getitem__(self, who: int) -> str:
        return self._read(_shelf_of(who))[who]

    def __setitem__(self, who: int, sheet: str) -> None:
        self._changed(_shelf_of(who))[who] = sheet

    def __delitem__(self, who: int) -> None:
        del self._changed(_shelf_of(who))[who]

    def __iter__(self) -> Iterator[int]:
        return (who for number in self._shelves for who in self._read(number))

    def __len__(self) -> int:
        return sum(map(len, map(self._read, self._shelves)))

    def differences(self, other: "Archive") -> set[int]:
        """Those whose JSON is not the same in the two."""
        return {
            who
            for number in self._shelves.keys() | other._shelves
            if self._shelves.get(number) != other._shelves.get(number)
            for who, _sheet in self._read(number).items() ^ other._read(number).items()
        }

    def packed(self) -> dict[int, Packed]:
        return {
            number: shelf if isinstance(shelf, Packed) else pack(shelf)
            for number, shelf in self._shelves.items()
        }

    def _read(self, number: int) -> dict[int, str]:
        shelf = self._shelves.get(number, {})
        return _unpacked(shelf) if isinstance(shelf, Packed) else shelf

    def _changed(self, number: int) -> dict[int, str]:
        if number not in self._own:
            self._shelves[number] = self._own[number] = self._read(number).copy()
        return self._own[number]


def _shelf_of(who: int) -> int:
    return entry_that_added(who) // _SHELF


@lru_cache(maxsize=8)
def _unpacked(shelf: Packed) -> dict[int, str]:
    return unpack(shelf.data, dict[int, str], shelf.size)


def pack(state: object) -> Packed:
    return Packed(len(text := encode(state)), zlib_ng.compress(text, level=2))


def unpack(packed: bytes, kind: type[T], most: int = LARGEST_STATE) -> T:
    try:
        return decode(zlib_ng.decompressobj().decompress(packed, most), type=kind)
    except (ValueError, RecursionError, TypeError, zlib_ng.error) as error:  # type: ignore[misc]
        raise Damaged(_("a checkpoint cannot be read")) from error
