"""Who is reading: the GM, or the players."""

from collections.abc import Iterable
from functools import partial
from operator import attrgetter
from typing import Any, NamedTuple

from msgspec.structs import replace

from ledger.app.campaign import Campaign
from ledger.app.public_timeline import PublicTimeline
from ledger.app.timeline import Timeline
from ledger.corrections.history import History
from ledger.model.armour import Armour
from ledger.model.character import Character
from ledger.model.entity import NOBODY, Entity
from ledger.model.table import Table
from ledger.model.world import ChangeSet
from ledger.rules.game import Sheet
from ledger.visibility.masks import UNKNOWN
from projections.sheets import common_fields

_NPC_FIELDS = ("name", "condition", "npc", "retired", "effects")


class Change(NamedTuple):
    who: int  # NOBODY for the campaign itself
    name: str
    field: str
    before: Any
    after: Any

    def as_json(self) -> dict[str, Any]:
        return {"name": self.name, "field": self.field, "before": self.before, "after": self.after}


class Viewer(NamedTuple):
    """Every projection reads through its timeline. That of the players holds no secret."""

    campaign: Campaign
    players: bool = False
    location: str = ""  # if it is given, other processes open it to help with a long reading

    def timeline(self, history: History) -> Timeline:
        if self.players:
            return PublicTimeline(history, self.campaign.game, self.campaign.hindsight)
        return Timeline(history)

    def has_numbers(self, entity: Entity) -> bool:
        """In the players' timeline, an NPC's are all 0."""
        return not (self.players and entity.npc)

    def sheet(self, entity: Character | Armour, cast: ChangeSet) -> Sheet:
        name_of = partial(name_in, cast)
        sheet = self.campaign.game.sheet(entity, name_of)
        sheet |= common_fields(entity, cast.world.table.clock_seconds, name_of)
        if isinstance(entity, Character):
            sheet["traits_now"] = self._changed_traits(entity, cast)
        return self._readable(entity, sheet)

    def _flat_sheet(self, entity: Character | Armour | None, cast: ChangeSet) -> Sheet:
        """The fields whose change is worth a line, with one for each trait and pool."""
        if not entity:
            return {}
        sheet = self.campaign.game.sheet(entity, partial(name_in, cast))
        fields: Sheet = sheet.pop("traits", {}) | sheet
        if isinstance(entity, Character):
            effects = sorted(entity.effects.values(), key=attrgetter("rank"))
            fields["temporary_life"] = entity.temporary_life
            fields["effects"] = [effect.name for effect in effects]
            for pool in entity.pools.values():
                fields[f"pools.{pool.name}"] = pool.value
                fields[f"pools.{pool.name}.max"] = pool.maximum
        return self._readable(entity, fields)

    def _readable(self, entity: Entity, sheet: Sheet) -> Sheet:
        if self.has_numbers(entity):
            return sheet
        return {field: sheet[field] for field in _NPC_FIELDS if field in sheet}

    def _changed_traits(self, character: Character, cast: ChangeSet) -> dict[str, int]:
        """Those that count otherwise than on the sheet, through an effect or an armour."""
        game, worn = self.campaign.game, cast.find(character.armour or NOBODY)
        armour = worn if isinstance(worn, Armour) and worn.gives else None
        if not (armour or character.effects):
            return {}
        own = game.traits_of(replace(character, effects={}), None)
        now = game.traits_of(character, armour)
        return {key: value for key, value in now.items() if own.get(key) != value}

    def changes(self, change_set: ChangeSet) -> list[Change]:
        """Before and after, field by field."""
        changes, world = [], change_set.world
        for who, before in change_set.before.items():
            old, new = (
                self._flat_sheet(before, change_set),
                self._flat_sheet(world.get(who), change_set),
            )
            if old and new:
                # A sheet that opens or closes to the players has not changed field by field.
                fields = (
                    old | new if old["npc"] == new["npc"] else [each for each in old if each in new]
                )
                changes += _differences(who, new["name"], old, new, fields)
            elif sheet := old or new:
                changes.append(Change(who, sheet["name"], "name", old.get("name"), new.get("name")))
        if change_set.table_before is not world.table:
            was, now = (
                self.campaign.game.table_sheet(each) | _moment(each, change_set)
                for each in (change_set.table_before, world.table)
            )
            changes += _differences(NOBODY, world.title, was, now, was | now)
        return changes


def name_in(cast: ChangeSet, who: int) -> str:
    return entity.name if (entity := cast.find(who)) else UNKNOWN


def _differences(
    who: int, name: str, old: Sheet, new: Sheet, fields: Iterable[str]
) -> list[Change]:
    return [
        Change(who, name, field, old.get(field), new.get(field))
        for field in fields
        if old.get(field) != new.get(field)
    ]


def _moment(table: Table, cast: ChangeSet) -> Sheet:
    if not (fight := table.fight):
        return {"clock": table.clock}
    turn = name_in(cast, fight.turn) if fight.turn else None
    return {"clock": table.clock, "round": fight.round, "turn": turn}
