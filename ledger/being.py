"""What characters and armours share, and the events that can befall either."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, Self

from pydantic import BaseModel, ConfigDict

if TYPE_CHECKING:
    from ledger.world import World

NOBODY = 0  # the `who` of an event that befalls the campaign itself
Effect = tuple[str, int | str]  # a field, and either its movement or its new value
Mask = dict[str, str | bool | int | list[str] | list[int] | None]


@dataclass(kw_only=True)
class Being:
    """Events replace its dictionaries rather than change them, so a shallow copy is a full one."""

    id: int
    name: str
    condition: str
    npc: bool = False
    retired: bool = False
    pending: tuple[str, ...] = ()
    marks: dict[str, int] = field(default_factory=dict)  # what a game's rules must remember
    mask: Mask = field(default_factory=dict)  # what players still see, where secrets changed it

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.__dict__ = self.__dict__.copy()
        return twin


class Event(BaseModel):
    """Something that happened. Applying it knows no rules."""

    model_config = ConfigDict(defer_build=True, extra="forbid")
    who: int

    def apply(self, world: "World") -> None:
        raise NotImplementedError

    def effect(self) -> Effect | None:
        """What a GM would notice of it; None for bookkeeping."""
        return None


class ConditionChanged(Event):
    event: Literal["condition-changed"] = "condition-changed"
    condition: str

    def apply(self, world: "World") -> None:
        world[self.who].condition = self.condition

    def effect(self) -> Effect:
        return "condition", self.condition


class PendingChanged(Event):
    event: Literal["pending-changed"] = "pending-changed"
    pending: tuple[str, ...]

    def apply(self, world: "World") -> None:
        world[self.who].pending = self.pending

    def effect(self) -> Effect:
        return "pending", ",".join(self.pending)


class Marked(Event):
    event: Literal["marked"] = "marked"
    marks: dict[str, int]  # 0 erases a mark

    def apply(self, world: "World") -> None:
        being = world[self.who]
        being.marks = {key: value for key, value in (being.marks | self.marks).items() if value}


class Masked(Event):
    event: Literal["masked"] = "masked"
    mask: Mask

    def apply(self, world: "World") -> None:
        world[self.who].mask = self.mask


class Relisted(Event):
    """Renamed, retired, brought back, or moved between the players' side and the GM's."""

    event: Literal["relisted"] = "relisted"
    name: str | None = None
    retired: bool | None = None
    npc: bool | None = None

    def apply(self, world: "World") -> None:
        being = world[self.who]
        world.remove(self.who)
        vars(being).update(self.model_dump(exclude={"event", "who"}, exclude_none=True))
        world.put(being)


class Removed(Event):
    """A correction found that this one was never added."""

    event: Literal["removed"] = "removed"

    def apply(self, world: "World") -> None:
        world.remove(self.who)
