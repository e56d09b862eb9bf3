"""Changing those who are already there: their sheets, their names, and who is in play."""

from typing import Annotated

from pydantic import Field

from ledger.action import (
    Action,
    AnyRef,
    Assignments,
    Beings,
    CharacterRef,
    Name,
)
from ledger.actions.editing import edit_sheet, free_name
from ledger.actions.life import distinct
from ledger.being import Relisted
from ledger.language import N_
from ledger.rules import rule
from ledger.turn import Turn

EDITED = rule("edited", N_("{name:name}'s sheet: {changes}"), headline=True)
RENAMED = rule("renamed", N_("{old} is now called {new}"), headline=True)
RETIRED = rule("retired", N_("{who:name} leaves play"), headline=True)


class SetTraits(Action):
    kind = "set"
    backstage = True
    summary = N_("Edit a sheet: traits, max_life and xp. Use += and -= to add or take away.")
    example = "set Aethys vigueur=8 xp+=5"
    arguments = ("name", "changes")

    name: CharacterRef
    changes: Annotated[Assignments, Field(min_length=1)]

    def decide(self, turn: Turn) -> None:
        turn.step(EDITED)
        edit_sheet(turn, turn.character(self.name), self.changes)


class Rename(Action):
    kind = "rename"
    backstage = True
    summary = N_("Give a character or an armour another name.")
    example = "rename Garde1 Cassios"
    arguments = ("name", "new")

    name: AnyRef
    new: Name

    def decide(self, turn: Turn) -> None:
        being = turn.being(self.name)
        turn.step(RENAMED, old=being.name)
        turn.emit(Relisted(who=being.id, name=free_name(turn, self.new, being.id)))


class Retire(Action):
    kind = "retire"
    backstage = True
    summary = N_("Take characters or armours out of play. They stay in the history.")
    example = "retire Garde1 Garde2"
    arguments = ("names",)

    names: Annotated[Beings, Field(min_length=1)]

    def decide(self, turn: Turn) -> None:
        for being in distinct(turn, self.names):
            turn.step(RETIRED, who=being.id)
            turn.emit(Relisted(who=being.id, retired=True))
