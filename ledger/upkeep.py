"""Copying entries, and making the derived data again from them."""

from collections.abc import Iterable
from itertools import islice

from ledger.corrections.story import Story
from ledger.importing import Progress
from ledger.scribe import derive
from ledger.store import Store
from ledger.store.checkpoints import CORRECTED, dump
from ledger.store.codec import unreadable
from ledger.store.journal import PAGE, Row
from ledger.world import World


def append_all(store: Store, rows: Iterable[Row]) -> None:
    """Copy stored entries as they are, so that every receipt still holds."""
    rows = iter(rows)
    while page := list(islice(rows, PAGE)):
        store.journal.append_rows(page)


def rebuild(store: Store, progress: Progress | None = None) -> int:
    """Throw away every checkpoint and index and derive them again. Returns the entries read."""
    with store.database.transaction():
        last, world, session = store.journal.last(), World(), 0
        store.reset_derived()
        for entry in store.journal.entries(1, last):
            try:
                world.fold(entry.outcome.events)
                derive(store, entry, world, session)
            except (LookupError, ValueError, TypeError) as error:
                raise unreadable(entry.number) from error
            session = entry.session
            if progress:
                progress(entry.number, last)
        if reach := store.indexes.furthest_reach(1, last):
            story = Story(store, last)
            world = story.world_at(reach - 1)
            for checkpoint in store.checkpoints.between(reach, last):
                story.fold(world, reach, checkpoint)
                store.checkpoints.save(CORRECTED, [(checkpoint, dump(world))])
                reach = checkpoint + 1
    return last
