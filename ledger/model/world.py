"""The state of a campaign at one moment, and a change to it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from msgspec import convert
from msgspec.json import decode, encode

from ledger.model.archive import Archive
from ledger.model.armour import Armour
from ledger.model.character import Character
from ledger.model.entity import NOBODY, Event
from ledger.model.table import Settings, Table
from ledger.names import name_key


def read_entity(fields: dict[str, Any]) -> Character | Armour:
    return convert(fields, Armour) if "structure" in fields else convert(fields, Character)


@dataclass(slots=True, eq=False)
class World:
    """Every aggregate, by identity. An event replaces its aggregate, and never changes one."""

    table: Table = field(default_factory=Table)
    names: dict[str, int] = field(default_factory=dict)  # everyone's identity, by name key
    present: dict[int, Character | Armour] = field(default_factory=dict)
    archive: Archive = field(default_factory=Archive)
    _shared: bool = False  # whether `names` and `archive` must be copied before they change

    @property
    def title(self) -> str:
        return self.table.title

    @property
    def game(self) -> str:
        return self.table.game

    @property
    def clock(self) -> int:
        return self.table.clock

    @property
    def settings(self) -> Settings:
        return self.table.settings

    def __getitem__(self, who: int) -> Character | Armour:
        return self.present.get(who) or read_entity(decode(self.archive[who]))

    def get(self, who: int) -> Character | Armour | None:
        return self.present.get(who) or (self[who] if who in self.archive else None)

    def in_play(self) -> list[Character | Armour]:
        return [entity for _who, entity in sorted(self.present.items()) if not entity.retired]

    def apply(self, event: Event) -> None:
        if (who := event.who) == NOBODY:
            self.table = event.mutate(self.table)
            return
        old = self.present.get(who)
        new = event.mutate(old or self.get(who))
        if old and new and old.name == new.name and not new.retired:
            self.present[who] = new
        else:
            self.put(who, new)

    def fold(self, events: Iterable[Event]) -> None:
        for event in events:
            self.apply(event)

    def put(self, who: int, entity: Character | Armour | None) -> None:
        """Add, replace or, with None, remove someone."""
        if self._shared:
            self.names, self.archive, self._shared = self.names.copy(), self.archive.copy(), False
        if (old := self.get(who)) and self.names.get(key := name_key(old.name)) == who:
            del self.names[key]
        if old and not self.present.pop(who, None):
            del self.archive[who]
        if entity:
            self.names[name_key(entity.name)] = who
            if entity.retired and "retired" not in entity.mask:
                self.archive[who] = encode(entity).decode()
            else:
                self.present[who] = entity

    def copy(self) -> "World":
        self._shared = True
        return World(self.table, self.names, self.present.copy(), self.archive, _shared=True)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, World)
            and (self.table, self.names) == (other.table, other.names)
            and not self.differences(other)
        )

    def differences(self, other: "World") -> list[int]:
        """The characters and armours that are not the same in the two worlds."""
        everyone = self.present.keys() | other.present
        if self.archive is not other.archive:
            everyone |= self.archive.differences(other.archive)
        return [who for who in sorted(everyone) if self.get(who) != other.get(who)]


class ChangeSet:
    """Applies events to a world, and keeps what they replaced."""

    __slots__ = ("before", "table_before", "world")

    def __init__(self, world: World, events: Iterable[Event] = ()) -> None:
        self.world, self.table_before = world, world.table
        self.before: dict[int, Character | Armour | None] = {}
        for event in events:
            self.apply(event)

    def apply(self, event: Event) -> None:
        if (who := event.who) != NOBODY and who not in self.before:
            self.before[who] = self.world.get(who)
        self.world.apply(event)

    def find(self, who: int) -> Character | Armour | None:
        """As it is now, or else as it was."""
        return self.world.get(who) or self.before.get(who)

    def former(self, who: int) -> Character | Armour | None:
        return self.before[who] if who in self.before else self.world.get(who)

    def revert(self) -> None:
        self.world.table = self.table_before
        for who, entity in self.before.items():
            self.world.put(who, entity)

    def detached(self) -> "ChangeSet":
        """The same change, on a copy of the world that no later entry moves on."""
        twin = ChangeSet(self.world.copy())
        twin.before, twin.table_before = self.before, self.table_before
        return twin
