"""Deciding again, with their recorded dice, the actions that follow a corrected one."""

from msgspec.structs import replace

from ledger.actions.corrections import Redo
from ledger.batches import batches, uncollected
from ledger.being import Event
from ledger.corrections.divergence import Divergence
from ledger.corrections.effects import BOOKKEEPING, DECISIVE, NOTICEABLE, importance
from ledger.corrections.plan import Plan
from ledger.corrections.slots import Slot
from ledger.corrections.story import Story
from ledger.decision import decide
from ledger.dice.cup import Cup
from ledger.entry import Lines, Outcome
from ledger.errors import Refused
from ledger.games import game_named
from ledger.preparing import prepared
from ledger.store.checkpoints import dump
from ledger.store.codec import events_in, read_outcome, write_outcome
from ledger.world import World


class Rework:
    """Walks the story from the corrected place, with the world as it was and as it becomes."""

    def __init__(self, story: Story, plan: Plan, present: World) -> None:
        self.story, self.plan, self.present = story, plan, present
        self.old = story.world_at(plan.correction.reach - 1)
        self.new = self.old.copy()
        self.divergence = Divergence(self.old, self.new)
        self.has_ties = story.store.indexes.has_ties(plan.toggled, story.as_of)
        self.rules = game_named(present.game).revision
        self.forcing, self.redoing = plan.correction.force, isinstance(plan.correction, Redo)
        self.subject: Outcome | None = None
        self.revised: dict[int, list[Lines]] = {DECISIVE: [], NOTICEABLE: [], BOOKKEEPING: []}
        self.impossible: list[tuple[Outcome, Refused]] = []
        self.checkpoints: list[tuple[int, bytes]] = []

    @uncollected()
    def run(self) -> None:
        story, first = self.story, self.plan.correction.reach
        for checkpoint in story.store.checkpoints.between(first, story.as_of):
            if not self._walk(first, checkpoint):
                return
            self.checkpoints.append((checkpoint, dump(self.new)))
            first = checkpoint + 1
        self._walk(first, story.as_of)

    def _walk(self, first: int, last: int) -> bool:
        """False once the correction has died out, so that nothing later can differ."""
        for batch in batches(self.story.slots(first, last, self.plan.inserting)):
            for was, now in self._changed_in(batch):
                self.revised[importance(was, now)].append(write_outcome(now))
            if self.subject and not self.divergence and not self.has_ties:
                return False
        return True

    def _changed_in(self, batch: list[Slot]) -> list[tuple[Outcome, Outcome]]:
        folds = [[] if slot.undone else events_in(slot.entry, slot.lines[1]) for slot in batch]
        # One that is read ahead may have ceased to be concerned. It is then decided as it was.
        ahead = [*map(self._concerned, batch, folds)]
        changed = []
        for slot, events, outcome in zip(batch, folds, ahead, strict=True):
            if slot.entry == self.plan.subject.entry:
                self.subject = revised = self._decide_subject()
            elif outcome := outcome or self._concerned(slot, events):
                if (revised := self._revise(outcome)) is not outcome:
                    changed.append((outcome, revised))
            else:
                self.new.fold(events)
                self.old.fold(events)
                continue
            self.old.fold(events)
            self.divergence.touch(events + revised.events)
        return changed

    def _concerned(self, slot: Slot, events: list[Event]) -> Outcome | None:
        """Its outcome, if the correction can bear on it."""
        if not self.subject:
            return None
        bears = self.has_ties if slot.undone else self.divergence.bears_on(slot.lines[0], events)
        return read_outcome(slot.lines, events) if bears else None

    def _decide_subject(self) -> Outcome:
        subject = self.plan.subject
        if subject.undone:
            return subject
        if not self.plan.cup:
            return self._decide(subject)
        action = prepared(subject.action, self.present, self.new)
        if self.forcing:
            action = action.model_copy(update={"force": True})
        decided, _edit = decide(self.new, action, self.plan.cup, subject.entry)
        return replace(decided, amendment=subject.amendment)

    def _revise(self, outcome: Outcome) -> Outcome:
        """The entry's new version; the same object if nothing changes."""
        tied = outcome.tied_to == self.plan.toggled
        if (outcome.undone and not tied) or self._keeps_its_outcome(outcome):
            return outcome
        try:
            decided = self._decide(outcome)
        except Refused as refusal:
            if outcome.undone:
                return outcome
            if not self.plan.correction.cascade and not (tied and self.redoing):
                self.impossible.append((outcome, refusal))
            return replace(outcome, undone=True, tied_to=self.plan.toggled)
        same = (decided.events, decided.rolls, decided.steps, decided.undone)
        unchanged = same == (outcome.events, outcome.rolls, outcome.steps, outcome.undone)
        return outcome if unchanged else decided

    def _decide(self, outcome: Outcome) -> Outcome:
        toggled, was_forced = self.plan.toggled, outcome.kept_by_force
        force = self.forcing or was_forced or (self.redoing and outcome.forced_by == toggled)
        decided, _edit = decide(self.new, outcome.action, Cup(outcome.rolls), outcome.entry, force)
        decided.tied_to, decided.amendment = outcome.tied_to, outcome.amendment
        decided.forced_by = toggled
        if decided.kept_by_force == was_forced:
            decided.forced_by = outcome.forced_by
        return decided

    def _keeps_its_outcome(self, outcome: Outcome) -> bool:
        """An outcome of other rules stands, and is applied, unless the correction bears on it."""
        if outcome.rules == self.rules or outcome.undone:
            return False
        if _tried(self.old, outcome) != _tried(self.new, outcome):
            return False
        self.new.fold(outcome.events)
        return True


def _tried(world: World, outcome: Outcome) -> Outcome | str:
    try:
        decided, edit = decide(world, outcome.action, Cup(outcome.rolls), outcome.entry)
    except Refused as refusal:
        return refusal.text
    edit.revert()
    return decided
