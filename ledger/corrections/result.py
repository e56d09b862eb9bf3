"""A correction as one entry: the new outcomes of earlier entries, and the net change."""

from typing import NamedTuple

from ledger.actions.corrections import CORRECTED, Amend, Insert
from ledger.armour import ArmourEntered
from ledger.being import NOBODY, Event, Removed
from ledger.character import Character, CharacterEntered
from ledger.corrections.effects import BOOKKEEPING, DECISIVE, NOTICEABLE
from ledger.corrections.plan import Plan
from ledger.corrections.rework import Rework
from ledger.corrections.story import Story
from ledger.dice.cup import MissingFace
from ledger.entry import Lines, Outcome
from ledger.errors import Objection, Refused
from ledger.language import _, ngettext
from ledger.store.codec import write_outcome
from ledger.terms import term
from ledger.world import SettingsChanged, TimePassed, World


class Result(NamedTuple):
    outcome: Outcome
    subject: Outcome
    revisions: list[Lines]
    checkpoints: list[tuple[int, bytes]]  # of the story as corrected


class LaterEntriesImpossible(Refused):
    def __init__(self, impossible: list[tuple[Outcome, Refused]]) -> None:
        text = ngettext(
            "{n} later entry would become impossible.",
            "{n} later entries would become impossible.",
            len(impossible),
        )
        hint = ngettext(
            "Add --cascade to take it back too.",
            "Add --cascade to take them back too.",
            len(impossible),
        )
        if isinstance(impossible[0][1], MissingFace):
            hint += " " + _("Or first amend #{entry}, with all its faces in --dice.")
        super().__init__(text, hint, n=len(impossible), entry=impossible[0][0].entry)
        self.entries = [outcome.entry for outcome, _refusal in impossible]
        self.might_be_forced = isinstance(impossible[0][1], Objection)
        self.can_be_forced = False
        self.details = [
            _("{what}: {result}").format(
                what=f"#{outcome.entry} {term(outcome.action.verb())}", result=refusal.text
            )
            for outcome, refusal in impossible
        ]


def work_out(story: Story, plan: Plan, present: World) -> Result:
    rework = Rework(story, plan, present)
    rework.run()
    if rework.impossible:
        raise LaterEntriesImpossible(rework.impossible)
    subject, correction = rework.subject, plan.correction
    assert subject, "the story holds every entry that can be corrected"
    if subject.action.secret:  # it may only have turned out to be, once its names were read
        correction = correction.model_copy(update={"secret": True})
    noticed = rework.revised[DECISIVE] + rework.revised[NOTICEABLE]
    outcome = Outcome(plan.number, correction, rework.rules)
    outcome.steps = [(CORRECTED[correction.kind].key, {"consequences": len(noticed)})]
    outcome.rolls = subject.rolls if isinstance(correction, Amend | Insert) else []
    outcome.events = _restatement(rework.old, rework.new)
    revisions = [write_outcome(subject), *noticed, *rework.revised[BOOKKEEPING]]
    revisions += map(write_outcome, plan.also)
    return Result(outcome, subject, revisions, rework.checkpoints)


def _restatement(old: World, new: World) -> list[Event]:
    """The events that turn one world into the other, so that a fold never has to go back."""
    events: list[Event] = []
    for who in new.differences(old):
        if isinstance(being := new.get(who), Character):
            events.append(CharacterEntered(who=who, character=being))
        else:
            events.append(ArmourEntered(who=who, armour=being) if being else Removed(who=who))
    if new.clock != old.clock:
        events.append(TimePassed(who=NOBODY, minutes=new.clock - old.clock))
    if new.settings != old.settings:
        events.append(SettingsChanged(who=NOBODY, settings=new.settings))
    return events
