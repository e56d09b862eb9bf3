"""Which later actions a correction can bear on. The others keep their outcome unread."""

import re
from collections.abc import Iterable, Sequence

from ledger.armour import Armour, ArmourEntered
from ledger.being import NOBODY, Event, Relisted
from ledger.character import Character, CharacterEntered
from ledger.games import game_named
from ledger.world import World

_MAYBE_SOMEONE = re.compile(rb"[0-9]{4,15}")  # an identity, in an action that is not yet read
_READ_EVERY_NAME = (CharacterEntered, ArmourEntered, Relisted)


class Divergence:
    """How the world as it becomes differs from the world as it was.

    It rests on this: an action reads those it names, their armour or wearer, and the house rules
    that list its kind. Only one that moves the clock, sets a rule, adds or renames may read
    everyone.
    """

    def __init__(self, old: World, new: World) -> None:
        self.old, self.new = old, new
        self.differing: set[int] = set()
        self._partners: set[int] = set()  # the armour or wearer of anyone who has differed
        self._readers: list[bytes] = []
        self._touched: set[int] = set()

    def __bool__(self) -> bool:
        self._look()
        old, new = self.old, self.new
        return bool(self.differing) or (old.clock, old.settings) != (new.clock, new.settings)

    def touch(self, events: Iterable[Event]) -> None:
        """Those whom these events have befallen, in either world, may have come to differ."""
        for event in events:
            self._touched.add(event.who)

    def _look(self) -> None:
        while self._touched:
            who = self._touched.pop()
            if who == NOBODY:
                self._readers = self._readers_of_other_rules()
            elif (was := self.old.get(who)) == (now := self.new.get(who)):
                self.differing.discard(who)
            else:
                self.differing.add(who)
                self._partners.update((_partner(was), _partner(now)))

    def _readers_of_other_rules(self) -> list[bytes]:
        """The kinds of action that read a house rule that differs; an empty one stands for all."""
        old, new = self.old.settings, self.new.settings
        settings = game_named(self.new.game).settings if old != new else ()
        differing = (each for each in settings if old.get(each.key) != new.get(each.key))
        return [kind.encode() for setting in differing for kind in setting.read_by or [""]]

    def bears_on(self, details: bytes, events: Sequence[Event]) -> bool:
        self._look()
        for event in events:
            who = event.who
            if who == NOBODY or who in self.differing or isinstance(event, _READ_EVERY_NAME):
                return True
        action = details.partition(b',"rules":')[0]  # with its kind, and before its dice and steps
        for kind in self._readers:
            if kind in action:
                return True
        named = {*map(int, _MAYBE_SOMEONE.findall(action))}
        return not (named.isdisjoint(self.differing) and named.isdisjoint(self._partners))


def _partner(being: Character | Armour | None) -> int:
    partner = being and (being.wearer if isinstance(being, Armour) else being.armour)
    return partner or NOBODY
