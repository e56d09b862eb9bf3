"""Reading a long run of entries in parts, which several processes can share."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from ledger.app.campaign import Campaign
from ledger.corrections.history import History
from ledger.parallel import PART, T, Work, shared_out
from projections.sessions import Session
from projections.viewer import Viewer

Reader = Callable[[Viewer, History, range], Iterable[T]]


def read_in_parts(
    read: Reader[T], viewer: Viewer, history: History, parts: list[range]
) -> Iterator[T]:
    """All that `read` gives for each part, in order. It is pickled, and so is what it gives."""
    tip = history.entry(history.as_of)
    reopen = partial(_reopened, read, viewer.location, viewer.players, tip.number, tip.hash)
    return shared_out(partial(read, viewer, history), parts, reopen if viewer.location else None)


def _reopened(read: Reader[T], location: str, players: bool, last: int, digest: str) -> Work[T]:
    campaign = Campaign.open(location)
    if campaign.entry(last).hash != digest:  # a restore may have put another in its place
        raise LookupError(digest)
    campaign.story()  # which loads its game, and refuses stale indexes
    return partial(read, Viewer(campaign, players), History(campaign.store, last))


def even_parts(span: range) -> list[range]:
    return [span[start : start + PART] for start in range(0, len(span), PART)]


def session_parts(sessions: Iterable[Session]) -> list[range]:
    """Each is a run of whole sessions."""
    parts: list[range] = []
    for entries in (session.entries for session in sessions):
        is_short = parts and len(parts[-1]) + len(entries) <= PART
        parts.append(range(parts.pop().start, entries.stop) if is_short else entries)
    return parts
