"""Which entries make up each session."""

from typing import NamedTuple

from ledger.actions.corrections import CORRECTED
from ledger.actions.imports import ImportedRoll
from ledger.actions.sessions import StartSession
from ledger.corrections.story import Story
from ledger.errors import Refused
from ledger.language import _
from projections.wording import real_time


class Session(NamedTuple):
    number: int
    title: str
    entries: range
    time: str

    def heading(self) -> str:
        parts = (_("Session {number}").format(number=self.number), self.title, real_time(self.time))
        return " · ".join(filter(None, parts))


def current_session(story: Story) -> int:
    return story.store.journal.header(story.as_of).session


def last_played(story: Story) -> int:
    """The latest session that holds more than corrections."""
    journal = story.store.journal
    return journal.header(journal.latest_except([*CORRECTED], story.as_of) or 1).session


def session_numbered(story: Story, number: int | None = None) -> Session:
    """The latest session, if no number is given."""
    journal, indexes, last = story.store.journal, story.store.indexes, story.as_of
    number = current_session(story) if number is None else number
    if not (first := indexes.landmark_before(f"session:{number}", last)):
        text, hint = _("There is no session {number}."), _("They go from 1 to {last}.")
        raise Refused(text, hint, number=number, last=current_session(story))
    stop = indexes.landmark_before(f"session:{number + 1}", last) or last + 1
    start = indexes.landmark_before(f"start:{number}", last)
    opening = journal.entry(start or (2 if first == 1 < stop - 1 else first))
    action = opening.outcome.action
    return Session(
        number=number,
        title=action.title if isinstance(action, StartSession) else "",
        entries=range(first, stop),
        time=(isinstance(action, ImportedRoll) and action.time) or opening.time,
    )


def span_of(story: Story, session: int | None) -> range:
    """The entries of one session, or of the whole campaign."""
    if session is None:
        return range(1, story.as_of + 1)
    return session_numbered(story, session).entries
