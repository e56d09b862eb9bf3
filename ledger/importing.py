"""Recording the rolls that another tool logged."""

from collections.abc import Callable, Iterator, Sequence
from typing import cast

from ledger.actions.imports import Import, ImportedRoll
from ledger.corrections.story import Story
from ledger.decision import decide
from ledger.dice.cup import Cup
from ledger.dice.logged import LoggedRoll
from ledger.dice.roll import Roll
from ledger.entry import Outcome
from ledger.errors import Refused
from ledger.language import _
from ledger.scribe import Recorded, Scribe
from ledger.store.indexes import IMPORT

Progress = Callable[[int, int], None]  # called with the work done and the work in all


def _keys(story: Story, closing: Outcome) -> Iterator[str]:
    first = closing.entry - cast(Import, closing.action).count
    for entry in story.store.journal.entries(first, closing.entry - 1):
        yield cast(ImportedRoll, entry.outcome.action).key


def standing_keys(story: Story) -> set[str]:
    keys: set[str] = set()
    number = 0
    while number := story.store.indexes.landmark_after(IMPORT, number + 1) or 0:
        if not (closing := story.version(number)).undone:
            keys.update(_keys(story, closing))
    return keys


def refuse_twice(story: Story, closing: Outcome) -> None:
    if not standing_keys(story).isdisjoint(_keys(story, closing)):
        text = _("Some of the rolls of #{number} have been imported again since.")
        raise Refused(text, _("Import its file again to add the others."), number=closing.entry)


def import_rolls(
    scribe: Scribe, rolls: Sequence[LoggedRoll], source: str, progress: Progress | None = None
) -> Recorded | None:
    """Record the rolls that are new, then the entry that closes them; None if none is new."""
    with scribe.writing():
        known = standing_keys(Story(scribe.store, scribe.last))
        new = [roll for roll in rolls if roll.key not in known]
        if not new:
            return None
        closing, tip = Import(source=source, count=len(new)), scribe.tip
        batch, label = scribe.last + len(new) + 1, new[0].session
        session = tip.session + 1 if tip and tip.number > 1 else 1
        for done, logged in enumerate(new, 1):
            session, label = session + (logged.session != label), logged.session
            action, roll = _imported(logged, batch)
            decided = decide(scribe.world, action, Cup([roll]), scribe.last + 1)
            scribe.append(*decided, session=session)
            if progress:
                progress(done, len(new))
        return scribe.append(*decide(scribe.world, closing, Cup(), batch), session=session)


def _imported(logged: LoggedRoll, batch: int) -> tuple[ImportedRoll, Roll]:
    action = ImportedRoll(
        key=logged.key,
        batch=batch,
        expression=logged.expression,
        speaker=logged.speaker,
        time=logged.time,
        mismatch=logged.mismatch,
        note=logged.label,
        secret=logged.secret,
    )
    roll = Roll("roll", "imported", logged.sides, logged.dice, logged.expression, logged.total)
    roll.dropped = logged.dropped
    return action, roll
