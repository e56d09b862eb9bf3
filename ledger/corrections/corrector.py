"""Recording a correction."""

from collections.abc import Sequence
from contextlib import suppress

from ledger.action import Action
from ledger.actions.corrections import Correction, Redo, Undo
from ledger.actions.imports import Import
from ledger.corrections.plan import Plan, plan_command, plan_toggle
from ledger.corrections.result import LaterEntriesImpossible, work_out
from ledger.corrections.story import Story
from ledger.corrections.targets import NothingToCorrect, aimed, next_redo, next_undo
from ledger.decision import Retired
from ledger.dice.cup import Cup
from ledger.dice.roll import Roll
from ledger.edit import Edit
from ledger.errors import Refused
from ledger.importing import refuse_twice
from ledger.language import _
from ledger.scribe import Recorded, Scribe
from ledger.store.checkpoints import CORRECTED


def latest(story: Story, kind: type[Correction]) -> int:
    """The entry that a bare `undo` or `redo` means."""
    if entry := next_undo(story) if kind is Undo else next_redo(story):
        return entry
    text = _("There is nothing to undo.") if kind is Undo else _("There is nothing to redo.")
    raise NothingToCorrect(text, _("See what stands with campaign log."))


def correct(
    scribe: Scribe, asked: Correction, command: Action | None, dice: Sequence[int]
) -> Recorded:
    story = Story(scribe.store, scribe.last)
    asked = aimed(story, asked)
    if command and not command.correctable:
        raise Refused(_("A correction cannot start or end a session."))

    def cup_for(kept: Sequence[Roll], secret: bool) -> Cup:
        fresh = scribe.dice(secret) if kept or not dice else None
        return Cup(kept, dice, fresh, correction=scribe.last + 1)

    def plan(correction: Correction) -> Plan:
        if isinstance(correction, Undo | Redo):
            return plan_toggle(story, correction)
        assert command
        return plan_command(story, correction, command, cup_for)

    try:
        result = work_out(story, plan(asked), scribe.world)
    except Retired as refusal:  # bringing them back today would not help
        refusal.hint = _("That was so at this point of the story. Add --force to overrule it.")
        raise
    except LaterEntriesImpossible as refusal:
        if refusal.might_be_forced and not asked.force:
            with suppress(Refused):
                work_out(story, plan(asked.model_copy(update={"force": True})), scribe.world)
                refusal.can_be_forced = True
                refusal.hint += " " + _("Or add --force to overrule, as the GM's ruling.")
        raise
    if isinstance(asked, Redo) and isinstance(result.subject.action, Import):
        refuse_twice(story, result.subject)
    scribe.store.checkpoints.save(CORRECTED, result.checkpoints)
    edit = Edit(scribe.world, result.outcome.events)
    return scribe.append(result.outcome, edit, subject=result.subject, revisions=result.revisions)
