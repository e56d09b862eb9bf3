"""Which entry a correction is about."""

from ledger.actions.corrections import Amend, Correction, Insert, Redo, Undo
from ledger.actions.imports import Import, ImportedRoll
from ledger.actions.sessions import EndSession, Init, Reseed, StartSession
from ledger.corrections.story import Story
from ledger.errors import Refused
from ledger.language import _

_STEPPED_OVER = [
    each.kind for each in (Init, Reseed, StartSession, EndSession, Undo, Redo, ImportedRoll)
]


class NothingToCorrect(Refused):
    pass


def next_undo(story: Story) -> int | None:
    """The latest action, `amend` or `insert` that still stands."""
    number = story.as_of + 1
    while number := story.store.journal.latest_except(_STEPPED_OVER, number - 1) or 0:
        if not story.undone_by(number):
            action = story.entry(number).outcome.action
            if not (isinstance(action, Amend) and story.undone_by(action.entry)):
                return number
    return None


def next_redo(story: Story) -> int | None:
    return story.store.indexes.last_undone(story.as_of)


def aimed(story: Story, asked: Correction) -> Correction:
    """The correction, on the entry that it really changes; or the reason why it cannot be made."""
    number, action = asked.entry, story.entry(asked.entry).outcome.action
    if isinstance(asked, Insert):
        if number == 1:
            raise Refused(_("Nothing can come before the start of the campaign."))
        return asked
    if isinstance(action, Undo | Redo) and not isinstance(asked, Amend):
        # To undo an undo is to redo. To redo one is to bring back what it took.
        reverse = Undo if isinstance(asked, Undo) and isinstance(action, Redo) else Redo
        return aimed(story, reverse.model_validate(vars(asked) | {"entry": action.entry}))
    if isinstance(asked, Amend) and isinstance(action, Amend):
        return aimed(story, asked.model_copy(update={"entry": action.entry}))
    if not action.correctable:
        text = _("#{number} starts or ends the campaign or a session, and cannot be corrected.")
        raise Refused(text, _("Add a note to say what was wrong with it."), number=number)
    if isinstance(asked, Amend) and isinstance(action, Undo | Redo | Import | ImportedRoll):
        text, hint = _("#{number} cannot be amended."), _("Take it back: campaign undo {number}")
        raise Refused(text, hint, number=number)
    undone_by = story.undone_by(number)
    if isinstance(asked, Redo) and not undone_by:
        raise NothingToCorrect(_("#{number} has not been undone."), number=number)
    if undone_by and not isinstance(asked, Redo):
        text, hint = _("#{number} was undone by #{by}."), _("Bring it back: campaign redo {number}")
        raise NothingToCorrect(text, hint, number=number, by=undone_by)
    return asked
