"""What a correction puts in the place of the entry that it is about."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from ledger.action import Action
from ledger.actions.corrections import Amend, Correction, Insert, Redo, Undo
from ledger.corrections.slots import Insertion, Slot
from ledger.corrections.story import Story
from ledger.dice.cup import Cup
from ledger.dice.roll import Roll
from ledger.entry import Outcome
from ledger.store.codec import write_outcome

# Makes the cup for a new command, from the dice that its entry has had, and whether it is secret.
CupMaker = Callable[[Sequence[Roll], bool], Cup]


@dataclass
class Plan:
    correction: Correction
    number: int  # of the correction's own entry
    subject: Outcome  # the new version of the corrected action, not yet decided
    toggled: int  # the entry that comes to stand, or stops standing
    cup: Cup | None = None  # for a new command; an old one has its recorded dice
    also: list[Outcome] = field(default_factory=list)  # an `amend`, marked as undone or not
    inserting: Insertion | None = None


def place_of(story: Story, entry: int) -> int:
    action = story.entry(entry).outcome.action
    return action.reach if isinstance(action, Insert) else entry


def plan_command(story: Story, asked: Correction, command: Action, cup_for: CupMaker) -> Plan:
    """An `amend` or an `insert`."""
    number = story.as_of + 1
    versions = story.versions(asked.entry) if isinstance(asked, Amend) else []
    if any(version.action.secret for version in versions):
        command = command.model_copy(update={"secret": True})
    # The present dice first; but going back to an earlier command must not roll it again.
    dice = [roll for version in reversed(versions) for roll in version.rolls]
    subject = Outcome(asked.entry if versions else number, command, 0)
    subject.amendment = number if versions else None
    asked = _placed(asked, place_of(story, asked.entry), command.secret)
    plan = Plan(asked, number, subject, toggled=number, cup=cup_for(dice, command.secret))
    if isinstance(asked, Insert):
        plan.inserting = asked.entry, Slot(asked.reach, number, True, write_outcome(subject))
    return plan


def plan_toggle(story: Story, asked: Undo | Redo) -> Plan:
    target = story.entry(asked.entry).outcome
    undone, also = isinstance(asked, Undo), []
    if isinstance(target.action, Amend):
        subject = _without_amendment(story, target.action.entry, asked.entry, undone)
        also = [Outcome(asked.entry, target.action, target.rules, undone=undone)]
    else:
        subject = replace(story.version(asked.entry), undone=undone, tied_to=None)
    secret = subject.action.secret or target.action.secret
    placed = _placed(asked, place_of(story, subject.entry), secret)
    return Plan(placed, story.as_of + 1, subject, toggled=asked.entry, also=also)


def _without_amendment(story: Story, entry: int, amendment: int, undone: bool) -> Outcome:
    """An entry as its latest standing `amend` has it, once one of them is undone or redone."""
    versions = story.versions(entry)
    standing = [
        each
        for each in {version.amendment for version in versions}
        if each and not (undone if each == amendment else story.undone_by(each))
    ]
    chosen = [each for each in versions if each.amendment == max(standing, default=None)][-1]
    return replace(chosen, undone=versions[-1].undone, tied_to=versions[-1].tied_to)


def _placed(asked: Correction, reach: int, secret: bool) -> Correction:
    return asked.model_copy(update={"reach": reach, "secret": secret})
