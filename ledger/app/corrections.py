"""Recording a correction."""

from collections.abc import Sequence
from contextlib import suppress

from ledger.actions.corrections import Amend, Correction, Redo, Undo
from ledger.actions.imports import Import
from ledger.app.writer import Recorded, Writer
from ledger.corrections.history import History
from ledger.corrections.plan import (
    NothingToCorrect,
    Plan,
    aimed,
    is_settled,
    next_redo,
    next_undo,
    plan_command,
    plan_relabel,
    plan_toggle,
    relabelled,
)
from ledger.corrections.recompute import LaterEntriesImpossible, work_out
from ledger.dice.sources import FaceSource
from ledger.errors import Refused
from ledger.i18n import _
from ledger.model.world import ChangeSet
from ledger.rules.action import Action
from ledger.rules.decision import Retired
from ledger.rules.entry import Outcome
from ledger.rules.schema import edited
from ledger.store.snapshots import CORRECTED


def latest(history: History, kind: type[Correction]) -> int:
    """The entry that a bare `undo` or `redo` means."""
    if entry := next_undo(history) if kind is Undo else next_redo(history):
        return entry
    text = _("There is nothing to undo.") if kind is Undo else _("There is nothing to redo.")
    raise NothingToCorrect(text, _("See what stands with campaign log."))


def correct(
    writer: Writer, asked: Correction, command: Action | Sequence[str] | None, dice: Sequence[int]
) -> Recorded:
    """`command` is that of an `amend` or an `insert`, or an `amend`'s `FIELD=VALUE`."""
    history = History(writer.store, writer.last)
    asked, kept = aimed(history, asked), []
    action = command if isinstance(command, Action) else None
    if isinstance(asked, Amend) and command is not None:
        action, kept = _amended(history.version(asked.entry), command), history.thrown(asked.entry)
    if action and not action.correctable:
        raise Refused(_("A correction cannot start or end a session."))

    def plan(correction: Correction) -> Plan:
        if not action:
            assert isinstance(correction, Undo | Redo)
            return plan_toggle(history, correction)
        if isinstance(correction, Amend) and not dice:
            present = history.version(correction.entry)
            if is_settled(present) and relabelled(present.command, action) == action:
                return plan_relabel(history, correction, action)
        fresh = writer.dice(action.secret) if kept or not dice else None
        faces = FaceSource(kept, dice, fresh, writer.last + 1, fresh and writer.covert_dice(action))
        return plan_command(history, correction, action, faces)

    try:
        result = work_out(history, plan(asked), writer.world)
    except Retired as refusal:  # bringing them back today would not help
        refusal.hint = _("That was so at this point of the story. Add --force to overrule it.")
        raise
    except LaterEntriesImpossible as refusal:
        if refusal.might_be_forced and not asked.force:
            with suppress(Refused):
                work_out(history, plan(asked.model_copy(update={"force": True})), writer.world)
                refusal.can_be_forced = True
                refusal.hint += " " + _("Or add --force to overrule, as the GM's ruling.")
        raise
    if isinstance(asked, Redo) and isinstance(result.subject.action, Import):
        from ledger.app.imports import refuse_twice

        refuse_twice(history, result.subject)
    writer.store.snapshots.save(CORRECTED, result.snapshots)
    change_set = ChangeSet(writer.world, result.outcome.events)
    return writer.append(result.outcome, change_set, revisions=result.revisions)


def _amended(present: Outcome, command: Action | Sequence[str]) -> Action:
    """A whole new command keeps the note unless it gives one, and keeps a secret entry secret."""
    if not isinstance(command, Action):
        return edited(present.command, command)
    note = command.note if "note" in command.model_fields_set else present.action.note
    secret = command.secret or present.action.secret
    return command.model_copy(update={"note": note, "secret": secret})
