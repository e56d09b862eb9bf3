"""The peers: the eventsourcing library as its tutorial uses it ("stock"), and at its fastest
without a mapper of one's own ("tuned": no type check for each event)."""

import random
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from uuid import UUID

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event

PARTY = 10
BATCH = 1000
# What any command must import, given the project's fixed libraries.
IMPORT_FLOOR = """
import typer, pydantic, eventsourcing.sqlite
class Model(pydantic.BaseModel):
    field: int
"""


class Character(Aggregate):
    @event("Created")
    def __init__(self, name: str, max_hp: int) -> None:
        self.name = name
        self.max_hp = self.hp = max_hp
        self.xp = 0

    @event("Damaged")
    def damage(self, amount: int, source: str) -> None:
        self.hp = max(0, self.hp - amount)

    @event("Healed")
    def heal(self, amount: int) -> None:
        self.hp = min(self.max_hp, self.hp + amount)

    @event("XpAwarded")
    def award_xp(self, amount: int, reason: str) -> None:
        self.xp += amount


class Armour(Aggregate):
    @event("Created")
    def __init__(self, name: str, max_durability: int) -> None:
        self.name = name
        self.max_durability = self.durability = max_durability

    @event("Worn")
    def wear(self, amount: int, source: str) -> None:
        self.durability = max(0, self.durability - amount)

    @event("Repaired")
    def repair(self, amount: int, cost: int) -> None:
        self.durability = min(self.max_durability, self.durability + amount)


def _fold_unchecked(aggregate: Any, events: Iterable[Any]) -> Any:
    for each in events:
        aggregate = each.mutate(aggregate)
    return aggregate


class Stock(Application[UUID]):
    """Its aggregates stay in memory, which is the library's best case."""

    def __init__(self, path: Path) -> None:
        super().__init__({"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(path)})
        self.rng = random.Random(1)
        self.characters = [Character(f"hero-{index}", 50) for index in range(PARTY)]
        self.armours = [Armour(f"mail-{index}", 40) for index in range(PARTY)]
        self.save(*self.characters, *self.armours)

    def _act(self) -> Aggregate:
        kind, who, amount = (
            self.rng.randrange(10),
            self.rng.randrange(PARTY),
            self.rng.randint(1, 12),
        )
        character, armour = self.characters[who], self.armours[who]
        if kind < 3:
            character.damage(amount, "goblin")
        elif kind < 5:
            character.heal(amount)
        elif kind < 6:
            character.award_xp(amount, "encounter")
        elif kind < 9:
            armour.wear(amount, "goblin")
        else:
            armour.repair(amount, amount * 2)
        return character if kind < 6 else armour

    def append_one(self) -> None:
        self.save(self._act())

    def fill(self, events: int) -> None:
        for count in range(2 * PARTY + 1, events + 1):
            self._act()
            if count % BATCH == 0 or count == events:
                self.save(*self.characters, *self.armours)

    def replay(self) -> None:
        for each in (*self.characters, *self.armours):
            assert self.repository.get(each.id) == each

    def tuned_replay(self) -> None:
        for each in (*self.characters, *self.armours):
            assert self.repository.get(each.id, projector_func=_fold_unchecked) == each
