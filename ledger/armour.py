"""The armour aggregate and its events."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from ledger.being import Being, Effect, Event

if TYPE_CHECKING:
    from ledger.world import World

Place = Literal["worn", "aside", "urn"]


@dataclass(kw_only=True)
class Armour(Being):
    structure: int
    max_structure: int
    protection: int
    regen_hours: int
    cosmos: int = 0
    attributes: int = 0
    freezing_point: int | None = None
    assets: tuple[str, ...] = ()
    place: Place = "aside"
    wearer: int | None = None


class ArmourEntered(Event):
    """Added to the campaign, or restated whole by a correction."""

    event: Literal["armour-entered"] = "armour-entered"
    armour: Armour

    def apply(self, world: "World") -> None:
        world.put(self.armour.copy())

    def effect(self) -> Effect:
        return "name", self.armour.name


class ArmourDamaged(Event):
    event: Literal["armour-damaged"] = "armour-damaged"
    amount: int

    def apply(self, world: "World") -> None:
        world.armour(self.who).structure -= self.amount

    def effect(self) -> Effect:
        return "structure", -self.amount


class ArmourRepaired(Event):
    event: Literal["armour-repaired"] = "armour-repaired"
    amount: int
    through: Literal["work", "regeneration", "blood", "improvement"]

    def apply(self, world: "World") -> None:
        world.armour(self.who).structure += self.amount

    def effect(self) -> Effect:
        return "structure", self.amount


class ArmourAltered(Event):
    """Improved, or changed by a ruling. Only the fields given change."""

    event: Literal["armour-altered"] = "armour-altered"
    structure: int | None = None
    max_structure: int | None = None
    protection: int | None = None
    regen_hours: int | None = None
    cosmos: int | None = None
    attributes: int | None = None
    freezing_point: int | None = None
    assets: tuple[str, ...] | None = None

    def apply(self, world: "World") -> None:
        given = self.model_dump(exclude={"event", "who"}, exclude_none=True)
        vars(world.armour(self.who)).update(given)


class ArmourMoved(Event):
    event: Literal["armour-moved"] = "armour-moved"
    place: Place
    wearer: int | None

    def apply(self, world: "World") -> None:
        armour = world.armour(self.who)
        armour.place, armour.wearer = self.place, self.wearer

    def effect(self) -> Effect:
        return "place", self.place
