"""One decision in progress: rules read the world through it, and write events to it."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from msgspec import Struct, field

from ledger.action import Ref
from ledger.armour import Armour
from ledger.being import NOBODY, Being, ConditionChanged, Event, Marked, PendingChanged
from ledger.character import Character
from ledger.dice.cup import Cup
from ledger.dice.notation import parse
from ledger.dice.roll import Roll
from ledger.edit import Edit
from ledger.errors import Objection, Refused
from ledger.language import N_, _
from ledger.names import trait_key
from ledger.rules import OVERRULED, Rule, Setting, Step, rule
from ledger.terms import term
from ledger.traits import read_trait, variables
from ledger.typed import number
from ledger.world import TimePassed, World

if TYPE_CHECKING:
    from ledger.game import Game

_OVERRULING = rule(
    OVERRULED,
    N_("GM's ruling: a refusal is overruled"),
    ruling=N_("With --force, the GM overrules a rule's refusal."),
)
CANNOT_ACT = ("down", "unconscious", "coma", "dead", "destroyed")


class CannotAct(Objection):
    pass


class Turn(Struct, gc=False):
    world: World
    game: "Game"
    cup: Cup
    entry: int
    kind: str  # of its action
    force: bool
    edit: Edit
    events: list[Event] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)

    def emit(self, event: Event) -> None:
        self.edit.apply(event)
        self.events.append(event)

    def step(self, cited: Rule, /, **values: int | str) -> None:
        self.steps.append((cited.key, values))

    def object(self, objection: Objection) -> None:
        if not self.force:
            raise objection
        if (OVERRULED, {}) not in self.steps:
            self.step(_OVERRULING)

    def setting(self, setting: Setting) -> int | str:
        assert not setting.read_by or self.kind in setting.read_by, "corrections rely on read_by"
        return self.world.settings.get(setting.key, setting.default)

    def being(self, who: Ref) -> Character | Armour:
        identity: Any = who  # no name is left by the time an action is decided
        return self.world.at_hand.get(identity) or self.world[identity]

    def character(self, who: Ref) -> Character:
        if not isinstance(being := self.being(who), Character):
            raise Refused(_("{name} is an armour, and this needs a character."), name=being.name)
        return being

    def armour(self, who: Ref) -> Armour:
        if not isinstance(being := self.being(who), Armour):
            raise Refused(_("{name} is a character, and this needs an armour."), name=being.name)
        return being

    def actor(self, who: Ref) -> Character:
        character = self.character(who)
        if character.condition in CANNOT_ACT:
            text, hint = _("{name} cannot act: {condition}."), _("Add --force to let them.")
            self.object(
                CannotAct(text, hint, name=character.name, condition=term(character.condition))
            )
        return character

    def score(self, character: Character, *traits: str) -> dict[str, int]:
        """What each trait adds to a check. A number stands for a score."""
        scores: dict[str, int] = {}
        for trait in traits:
            if trait.lstrip("+-").isdigit():
                key, value = "(score)", number(trait)
            else:
                key, value = trait_key(trait), read_trait(character, trait)
            scores[key] = scores.get(key, 0) + value
        return scores

    def roll(
        self, role: str, text: str, by: Character | None, known: Mapping[str, int] | None = None
    ) -> Roll:
        expression = parse(text)
        values = variables(expression, by, known) if expression.variables else {}
        roll = self.cup.roll(role, expression, values)
        roll.by, roll.modifiers = by.id if by else None, values
        return roll

    def amount(
        self, role: str, text: str, by: Character | None, known: Mapping[str, int] | None = None
    ) -> int:
        """Never below 0: a roll such as `1d4-2` can come to nothing, but not to its opposite."""
        expression = parse(text)
        if expression.dice:
            return max(0, self.roll(role, text, by, known).total or 0)
        values = variables(expression, by, known) if expression.variables else {}
        total, _throw = expression.throw(int, values)
        if total < 0 and not values:
            hint = _("To give life back, use heal; to take a hit back, use undo.")
            raise Refused(_("An amount cannot be negative: {text}."), hint, text=text)
        return max(0, total)

    def pass_time(self, minutes: int) -> None:
        self.move_clock(minutes)
        self.game.time_passes(self, minutes)

    def move_clock(self, minutes: int) -> None:
        """For an action that says by itself what the time does."""
        self.emit(TimePassed(who=NOBODY, minutes=minutes))

    def set_condition(self, being: Being, condition: str) -> None:
        if being.condition != condition:
            self.emit(ConditionChanged(who=being.id, condition=condition))

    def set_pending(self, being: Being, kind: str, pending: bool) -> None:
        if (kind in being.pending) != pending:
            self.emit(
                PendingChanged(who=being.id, pending=tuple(sorted({*being.pending} ^ {kind})))
            )

    def mark(self, being: Being, **marks: int) -> None:
        changed = {}
        for key, value in marks.items():
            if being.marks.get(key, 0) != value:
                changed[key] = value
        if changed:
            self.emit(Marked(who=being.id, marks=changed))
