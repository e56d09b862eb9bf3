"""The state of a campaign at one moment: everything that events fold into."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal, Self

from ledger.armour import Armour
from ledger.being import NOBODY, Being, Effect, Event
from ledger.character import Character
from ledger.names import name_key

Settings = dict[str, int | str]


@dataclass(slots=True)
class World:
    title: str = ""
    game: str = ""
    clock: int = 0  # minutes
    settings: Settings = field(default_factory=dict)
    characters: dict[int, Character] = field(default_factory=dict)
    armours: dict[int, Armour] = field(default_factory=dict)
    # Two indexes, so that a long past of retired foes slows no action.
    names: dict[str, int] = field(default_factory=dict)
    active: set[int] = field(default_factory=set)

    def __getitem__(self, who: int) -> Character | Armour:
        return self.characters.get(who) or self.armours[who]

    def get(self, who: int) -> Character | Armour | None:
        return self.characters.get(who) or self.armours.get(who)

    def in_play(self) -> list[Character | Armour]:
        return [self[who] for who in sorted(self.active)]

    def put(self, being: Character | Armour) -> None:
        self.remove(being.id)
        if isinstance(being, Character):
            self.characters[being.id] = being
        else:
            self.armours[being.id] = being
        self.names[name_key(being.name)] = being.id
        if not being.retired:
            self.active.add(being.id)

    def remove(self, who: int) -> None:
        being = self.characters.pop(who, None) or self.armours.pop(who, None)
        if being and self.names.get(name_key(being.name)) == who:
            del self.names[name_key(being.name)]
        self.active.discard(who)

    def fold(self, events: Iterable[Event]) -> None:
        for event in events:
            event.apply(self)

    def copy(self) -> Self:
        return replace(
            self,
            characters={who: each.copy() for who, each in self.characters.items()},
            armours={who: each.copy() for who, each in self.armours.items()},
            names=dict(self.names),
            active=set(self.active),
        )


class Edit:
    """Applies events to a world, and keeps what they replaced."""

    __slots__ = ("before", "clock", "settings", "world")

    def __init__(self, world: World, events: Iterable[Event] = ()) -> None:
        self.world, self.clock, self.settings = world, world.clock, world.settings
        self.before: dict[int, Character | Armour | None] = {}
        for event in events:
            self.apply(event)

    def apply(self, event: Event) -> None:
        who = event.who
        if who != NOBODY and who not in self.before:
            being = self.world.get(who)
            self.before[who] = being and being.copy()
        event.apply(self.world)

    def find(self, who: int) -> Being | None:
        return self.world.get(who) or self.before.get(who)

    def revert(self) -> None:
        self.world.clock, self.world.settings = self.clock, self.settings
        for who, being in self.before.items():
            self.world.remove(who)
            if being:
                self.world.put(being)


class CampaignStarted(Event):
    event: Literal["campaign-started"] = "campaign-started"
    title: str
    game: str

    def apply(self, world: World) -> None:
        world.title, world.game = self.title, self.game


class TimePassed(Event):
    event: Literal["time-passed"] = "time-passed"
    minutes: int  # negative when a correction gives time back

    def apply(self, world: World) -> None:
        world.clock += self.minutes

    def effect(self) -> Effect:
        return "clock", self.minutes


class SettingsChanged(Event):
    event: Literal["settings-changed"] = "settings-changed"
    settings: Settings  # every house rule now in force

    def apply(self, world: World) -> None:
        world.settings = self.settings
