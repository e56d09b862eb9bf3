"""Which later actions a correction can bear on. The others keep their outcome unread."""

from collections.abc import Iterable, Sequence

from ledger.armour import Armour, ArmourEntered
from ledger.being import NOBODY, Event, Relisted
from ledger.character import CharacterEntered
from ledger.world import World

_READ_EVERY_NAME = (CharacterEntered, ArmourEntered, Relisted)


class Divergence:
    """How the world as it becomes differs from the world as it was.

    It rests on this: an action reads the house rules, those it names, and their armour or wearer.
    Only one that moves the clock, sets a rule, adds or renames may read everyone.
    """

    def __init__(self, old: World, new: World) -> None:
        self.old, self.new = old, new
        self.differing: set[int] = set()
        self._mentions: list[bytes] | None = None

    def __bool__(self) -> bool:
        old, new = self.old, self.new
        return bool(self.differing) or (old.clock, old.settings) != (new.clock, new.settings)

    def look_at(self, touched: Iterable[int]) -> None:
        for who in touched:
            if self.old.get(who) == self.new.get(who):
                self.differing.discard(who)
            else:
                self.differing.add(who)
        self._mentions = None

    def _with_partners(self, who: int) -> set[int]:
        beings = filter(None, (self.old.get(who), self.new.get(who)))
        partners = (each.wearer if isinstance(each, Armour) else each.armour for each in beings)
        return {who, *filter(None, partners)}

    def bears_on(self, details: bytes, events: Sequence[Event]) -> bool:
        if self.old.settings != self.new.settings:
            return True
        if self._mentions is None:
            concerned = (each for who in self.differing for each in self._with_partners(who))
            self._mentions = [b"%d" % who for who in concerned]
        for digits in self._mentions:
            if digits in details:
                return True
        return any(
            event.who == NOBODY
            or event.who in self.differing
            or isinstance(event, _READ_EVERY_NAME)
            for event in events
        )
