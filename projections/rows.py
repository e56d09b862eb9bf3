"""One entry as a reader sees it: the same row serves a reply, the log, a replay and the page."""

from dataclasses import dataclass, field
from typing import Any

from ledger.actions.corrections import Amend, Correction, Insert, Redo, Undo
from ledger.actions.effects import LiftEffect
from ledger.actions.fights import JoinFight, StartFight
from ledger.actions.imports import Import, ImportedRoll
from ledger.actions.sessions import Reseed
from ledger.app.campaign import Campaign
from ledger.app.timeline import Applied, Corrected, Fate, Timeline
from ledger.app.writer import Recorded
from ledger.corrections.history import History
from ledger.dice.roll import Roll
from ledger.i18n import _
from ledger.names import as_typed
from ledger.rules.schema import command_words
from projections.fight import briefing, effects_borne
from projections.text import rolls
from projections.text.changes import (
    ChangeLine,
    call_outs,
    change_lines,
    merged,
    one_each,
    reminders,
)
from projections.text.narration import arithmetic, crowd_lines, headline, typed_words
from projections.text.notation import readings
from projections.undo import Consequence, cautions, consequences
from projections.viewer import Change, Viewer, name_in

MOST_CONSEQUENCES = 8


@dataclass(slots=True)
class Row:
    applied: Applied = field(repr=False, compare=False)
    entry: int
    session: int
    time: str
    clock: int
    receipt: str | None
    fate: Fate
    kind: str = "secret"
    text: str = ""
    note: str = ""
    secret: bool = True
    arithmetic: list[str] = field(default_factory=list)
    crowd: list[str] = field(default_factory=list)  # a line for each, under a short headline
    briefing: list[str] = field(default_factory=list)  # on the turn that starts, in a reply
    rolls: list[tuple[Roll, str | None]] = field(default_factory=list)  # each with its roller
    changes: list[Change] = field(default_factory=list)
    table: list[ChangeLine] = field(default_factory=list)  # the changes, in words
    call_outs: list[str] = field(default_factory=list)
    reminders: list[str] = field(default_factory=list)
    corrects: int | None = None
    consequences: list[Consequence] = field(default_factory=list)
    more_consequences: int = 0

    @property
    def readings(self) -> list[str]:
        """How its dice were read, where tools differ."""
        return readings(roll for roll, _roller in self.rolls)

    @property
    def command(self) -> str | None:
        """The line that would type it; None if nobody did, or if the reader may not know."""
        outcome, cast, correction = (
            self.applied.outcome,
            self.applied.change_set,
            self.applied.correction,
        )
        told = (
            correction.subject
            if correction and isinstance(outcome.action, Amend | Insert)
            else outcome
        )
        if not told.steps or isinstance(told.action, Import | ImportedRoll | Reseed):
            return None
        words = typed_words(told, correction.cast if correction else cast)
        if told is not outcome:  # a correction's own options come before its entry
            verb, number, *options = command_words(outcome.action)
            words = [verb, *options, number, *words]
        return " ".join(map(as_typed, words))

    def as_json(self) -> dict[str, Any]:
        plain = (
            "entry",
            "kind",
            "text",
            "note",
            "secret",
            "session",
            "time",
            "clock",
            "receipt",
            "command",
        )
        fields: dict[str, Any] = {name: getattr(self, name) for name in plain}
        fields |= {"undone": bool(self.fate.undone_by), **self.fate._asdict()}
        fields["rolls"] = [rolls.as_json(*each) for each in self.rolls]
        fields["changes"] = [change.as_json() for change in self.changes]
        fields |= {"arithmetic": self.arithmetic, "alerts": self.call_outs + self.reminders}
        fields |= {"crowd": self.crowd, "briefing": self.briefing, "readings": self.readings}
        if self.corrects:
            fields["corrects"] = self.corrects
            fields["consequences"] = [each._asdict() for each in self.consequences]
            fields["more_consequences"] = self.more_consequences
        return fields


def reply_to(campaign: Campaign, recorded: Recorded, most: int | None = MOST_CONSEQUENCES) -> Row:
    """For the GM, who has just recorded it."""
    outcome = recorded.entry.outcome
    timeline = Timeline(History(campaign.store, recorded.entry.number))
    row = row_of(Viewer(campaign), timeline.applied(recorded.entry, recorded.change_set), most)
    row.briefing = briefing(Viewer(campaign), recorded.change_set)
    if isinstance(outcome.action, StartFight | JoinFight):
        row.arithmetic = []  # the briefing has the order
    if isinstance(outcome.action, LiftEffect) and not outcome.events:  # perhaps a slip
        row.briefing += effects_borne(recorded.change_set.world, outcome.named())
    row.receipt = None if recorded.preview else row.receipt
    return row


def row_of(viewer: Viewer, applied: Applied, most: int | None = MOST_CONSEQUENCES) -> Row:
    """`applied` comes from this viewer's timeline. A correction lists the `most` consequences."""
    row, game = brief_row(viewer, applied), viewer.campaign.game
    change_set, correction = applied.change_set, applied.correction
    row.arithmetic = arithmetic(applied.outcome, change_set, row.session)
    if changes := viewer.changes(change_set):
        lines = change_lines(game, changes, change_set, lists_arrivals=bool(correction))
        row.changes, row.table = changes, merged(lines) if row.crowd else one_each(lines)
    if not viewer.players:
        row.reminders = reminders(game, changes, change_set)
    if correction:  # its own steps are remarks
        row.reminders += row.arithmetic + cautions(correction)
        is_new = isinstance(applied.outcome.action, Amend | Insert)
        row.arithmetic = (
            arithmetic(correction.subject, correction.cast, row.session) if is_new else []
        )
        row.consequences = consequences(correction, change_set, most)
        row.more_consequences = correction.changed - len(row.consequences)
    return row


def brief_row(viewer: Viewer, applied: Applied) -> Row:
    """What happened and its dice, without its arithmetic and what it changed."""
    entry, outcome, change_set, fate, correction = applied
    action, clock = outcome.action, change_set.world.clock
    row = Row(applied, entry.number, entry.session, entry.time, clock, entry.receipt, fate)
    row.kind, row.secret, row.note = action.verb(), outcome.secret, action.note
    row.text = headline(outcome, change_set, entry.session)
    row.crowd = crowd_lines(outcome, change_set)
    row.call_outs = call_outs(viewer.campaign.game, change_set)
    cast = correction.cast if correction else change_set
    row.rolls = [
        (roll, None if roll.by is None else name_in(cast, roll.by)) for roll in outcome.made()
    ]
    if type(action) is ImportedRoll:
        row.time = action.time or row.time
        row.rolls = [(roll, action.speaker or None) for roll in outcome.rolls]
    elif correction and isinstance(action, Correction):
        _add_correction(row, action, correction)
    return row


def said(row: Row) -> str:
    """The words of a row that a search reads: those that the log prints, but for its dice."""
    rollers = [roller for _roll, roller in row.rolls if roller]
    return " · ".join(filter(None, (row.text, row.note, *row.crowd, *row.call_outs, *rollers)))


def _add_correction(row: Row, action: Correction, correction: Corrected) -> None:
    subject = correction.subject
    text = headline(subject, correction.cast, row.session)
    row.corrects, row.note = (
        action.entry,
        " · ".join(filter(None, (action.reason, subject.action.note))),
    )
    if isinstance(action, Undo | Redo) and subject.entry != action.entry:  # it is about an `amend`
        text = _("#{entry} now reads “{text}”").format(entry=subject.entry, text=text)
    row.text = _("{what}: {result}").format(what=row.text, result=text)
