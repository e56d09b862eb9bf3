"""Adding characters, one or a crowd."""

from typing import Annotated

from msgspec.structs import replace
from pydantic import Field

from ledger.action import (
    Action,
    Assignments,
    MaybeCharacter,
    MaybeNatural,
    Name,
)
from ledger.actions.editing import free_name, read_values, refuse_no_life
from ledger.character import Character, CharacterEntered
from ledger.errors import Refused
from ledger.language import N_, _
from ledger.names import name_key
from ledger.rules import rule
from ledger.turn import Turn
from ledger.world import World

MAX_COUNT = 200
_IDENTITIES_PER_ENTRY = 1000
ADDED = rule("added", N_("{who:name} joins, with {life} life"), headline=True)
CROWD_ADDED = rule(
    "crowd-added", N_("{who:name} to {last:name} join, with {life} life each"), headline=True
)


def identity(turn: Turn, index: int = 0) -> int:
    """Made from the entry's number, so that it outlives any correction of that entry."""
    return turn.entry * _IDENTITIES_PER_ENTRY + index


def entry_that_added(who: int) -> int:
    return who // _IDENTITIES_PER_ENTRY


class AddCharacter(Action):
    kind = "add-character"
    backstage = True
    summary = N_("Add a character, or a crowd of them.")
    example = "add character Aethys --life 900 resistance=100"
    arguments = ("name", "traits")

    name: Name
    traits: Assignments = Field(default_factory=list)
    life: MaybeNatural = Field(default=None, description=N_("Maximum life."))
    npc: bool = Field(default=False, description=N_("Keep their numbers from the players."))
    count: Annotated[MaybeNatural, Field(ge=1, le=MAX_COUNT)] = Field(
        default=None,
        description=N_("Add this many, numbered on from the last wave."),
    )
    like: MaybeCharacter = Field(default=None, description=N_("Start from a copy of this sheet."))

    def decide(self, turn: Turn) -> None:
        sheet = self.blank_sheet(turn)
        traits = read_values(turn, sheet, self.traits)
        sheet.xp = traits.pop("xp", sheet.xp)
        maximum = traits.pop("max_life", self.life)
        copied = turn.game.life_from_traits(sheet, sheet.traits) or 0
        sheet.traits = sheet.traits | traits
        if maximum is None:
            derived = turn.game.life_from_traits(sheet, sheet.traits)
            maximum = sheet.max_life if derived is None else derived
            maximum += sheet.max_life - copied if copied else 0  # a copy keeps any extra life
        if not maximum:
            raise self.no_life(turn)
        refuse_no_life(maximum)
        sheet.life = sheet.max_life = maximum
        names = self.names(turn)
        for index, name in enumerate(names):
            character = replace(sheet, id=identity(turn, index), name=free_name(turn, name))
            turn.emit(CharacterEntered(who=character.id, character=character))
        if len(names) == 1:
            turn.step(ADDED, who=identity(turn), life=maximum)
        else:
            turn.step(CROWD_ADDED, who=identity(turn), last=character.id, life=maximum)

    def blank_sheet(self, turn: Turn) -> Character:
        sheet = Character(id=0, name=self.name, condition="active", life=0, max_life=0)
        if self.like is not None:
            model = turn.character(self.like)
            sheet.max_life, sheet.xp, sheet.traits = model.max_life, model.xp, model.traits
            sheet.npc = model.npc
            sheet.mask = {
                key: was for key, was in model.mask.items() if key[0] == "@" or key in ("xp", "npc")
            }
        sheet.npc |= self.npc
        return sheet

    def no_life(self, turn: Turn) -> Refused:
        return Refused(_("{name} needs a maximum life."), _("Add --life N."), name=self.name)

    def names(self, turn: Turn) -> list[str]:
        if self.count is None:
            return [self.name]
        last = _last_numbered(turn.world, name_key(self.name), self.count)
        return [f"{self.name.strip()}{last + index}" for index in range(1, self.count + 1)]


def _last_numbered(world: World, stem: str, count: int) -> int:
    """The number after which a new wave fits, found without listing every foe there has been."""
    keys = [name_key(being.name) for being in world.in_play()]
    tails = [key[len(stem) :] for key in keys if key.startswith(stem)]
    last = max((int(tail) for tail in tails if tail.isdecimal()), default=0)
    while taken := [n for n in range(last + 1, last + count + 1) if f"{stem}{n}" in world.names]:
        last, leap = taken[-1], 1
        while f"{stem}{last + leap}" in world.names:
            last, leap = last + leap, leap * 2
    return last
