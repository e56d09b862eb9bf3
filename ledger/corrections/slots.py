"""The order of the story: each action in its latest version, and each insertion in its place."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from ledger.actions.corrections import CORRECTED, Insert
from ledger.entry import Lines
from ledger.store import Store
from ledger.store.codec import own_lines
from ledger.store.journal import pages


class Slot(Struct, gc=False):
    place: int  # the entry's own number; for an insertion, that of the entry it precedes
    entry: int
    undone: bool
    lines: Lines
    stored: bytes = b""  # the entry as first recorded, where it was read on the way


Insertion = tuple[int, Slot]  # the entry that it goes before, and itself


def slots(
    store: Store, as_of: int, first: int, last: int, inserting: Insertion | None = None
) -> Iterator[Slot]:
    """`inserting` is one more insertion, not yet recorded."""
    for start, end in pages(first, last):
        revised = store.indexes.revisions(start, end, as_of)
        inserted: dict[int, list[Slot]] = defaultdict(list)
        for entry, before in store.indexes.insertions(start, end, as_of):
            latest = store.indexes.revisions(entry, entry, as_of)[entry][-1]
            inserted[before].append(Slot(before, entry, latest.undone, latest.lines))
        if inserting:
            inserted[inserting[0]].append(inserting[1])
        for number, kind, stored in store.journal.rows(start, end):
            if kind == Insert.kind:
                continue  # what precedes it does so at its place in the story
            if number in inserted:
                yield from _preceding(number, inserted)
            if kind in CORRECTED:
                continue
            if number in revised:
                latest = revised[number][-1]
                yield Slot(number, number, latest.undone, latest.lines, stored)
            else:
                yield Slot(number, number, False, own_lines(stored), stored)


def _preceding(place: int, inserted: dict[int, list[Slot]]) -> list[Slot]:
    """The insertions before an entry, each after its own, in the order they were made."""
    backwards, waiting = [], list(inserted[place])
    while waiting:
        backwards.append(slot := replace(waiting.pop(), place=place))
        waiting += inserted.get(slot.entry, [])
    return backwards[::-1]
