"""The character aggregate and its events."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from ledger.being import Being, Effect, Event

if TYPE_CHECKING:
    from ledger.world import World


@dataclass(kw_only=True)
class Character(Being):
    life: int
    max_life: int
    xp: int = 0
    penalty: int = 0
    traits: dict[str, int] = field(default_factory=dict)
    armour: int | None = None


class CharacterEntered(Event):
    """Added to the campaign, or restated whole by a correction."""

    event: Literal["character-entered"] = "character-entered"
    character: Character

    def apply(self, world: "World") -> None:
        world.put(self.character.copy())

    def effect(self) -> Effect:
        return "name", self.character.name


class CharacterWounded(Event):
    event: Literal["character-wounded"] = "character-wounded"
    amount: int

    def apply(self, world: "World") -> None:
        world.character(self.who).life -= self.amount

    def effect(self) -> Effect:
        return "life", -self.amount


class CharacterHealed(Event):
    event: Literal["character-healed"] = "character-healed"
    amount: int

    def apply(self, world: "World") -> None:
        world.character(self.who).life += self.amount

    def effect(self) -> Effect:
        return "life", self.amount


class BloodSacrificed(Event):
    event: Literal["blood-sacrificed"] = "blood-sacrificed"
    amount: int
    armour: int

    def apply(self, world: "World") -> None:
        world.character(self.who).life -= self.amount

    def effect(self) -> Effect:
        return "life", -self.amount


class LifeRuled(Event):
    event: Literal["life-ruled"] = "life-ruled"
    life: int

    def apply(self, world: "World") -> None:
        world.character(self.who).life = self.life


class MaxLifeChanged(Event):
    event: Literal["max-life-changed"] = "max-life-changed"
    amount: int

    def apply(self, world: "World") -> None:
        character = world.character(self.who)
        character.max_life += self.amount
        character.life += self.amount

    def effect(self) -> Effect:
        return "max_life", self.amount


class ExperienceChanged(Event):
    event: Literal["experience-changed"] = "experience-changed"
    amount: int

    def apply(self, world: "World") -> None:
        world.character(self.who).xp += self.amount

    def effect(self) -> Effect:
        return "xp", self.amount


class TraitsSet(Event):
    event: Literal["traits-set"] = "traits-set"
    traits: dict[str, int]

    def apply(self, world: "World") -> None:
        character = world.character(self.who)
        character.traits = character.traits | self.traits


class PenaltyChanged(Event):
    event: Literal["penalty-changed"] = "penalty-changed"
    penalty: int

    def apply(self, world: "World") -> None:
        world.character(self.who).penalty = self.penalty

    def effect(self) -> Effect:
        return "penalty", str(self.penalty)


class CharacterDressed(Event):
    event: Literal["character-dressed"] = "character-dressed"
    armour: int | None

    def apply(self, world: "World") -> None:
        world.character(self.who).armour = self.armour
