"""Adding characters, and editing their sheets."""

import re
from collections.abc import Container, Iterable, Sequence
from typing import Annotated, Self

from msgspec.json import decode
from msgspec.structs import replace
from pydantic import Field

from ledger.actions.fights import set_retired
from ledger.actions.life import distinct
from ledger.errors import Refused
from ledger.i18n import N_, _
from ledger.model.character import (
    Character,
    CharacterEntered,
    ExperienceChanged,
    MaxLifeChanged,
    TraitsSet,
)
from ledger.model.entity import IDENTITIES_PER_ENTRY, Relisted
from ledger.model.world import World
from ledger.names import name_key, trait_key
from ledger.rules import parsing
from ledger.rules.action import (
    MAX_NAME,
    Action,
    AnyRef,
    Assignments,
    CharacterRef,
    Entities,
    MaybeCharacter,
    MaybeNatural,
    Name,
    Syntax,
    Text,
)
from ledger.rules.citations import rule
from ledger.rules.context import Context
from ledger.rules.game import Template, is_dead
from ledger.rules.lookup import NOT_TRAITS, read_trait
from ledger.rules.parsing import MAX_NUMBER
from ledger.rules.revisions import revised

MAX_TRAITS = 500
MAXIMUM_MOVED = rule(
    "maximum-moved",
    default=N_("When a character's maximum life changes, current life moves by as much."),
)
revised(
    "trait-limit",
    2,
    N_("the limit on a trait that is added to"),
    lambda outcome, _settings: re.search(r"[+-]\s*=", str(vars(outcome.action))),
)


def free_name(context: Context, name: str, owner: int | None = None) -> str:
    name, key = name.strip(), name_key(name)
    if not key or "=" in key or key.lstrip("#").isdigit() or len(name) > MAX_NAME:
        hint = _("A name has 1 to {limit} characters, is not a number and holds no “=”.")
        raise Refused(_("“{name}” cannot be a name."), hint, name=name, limit=MAX_NAME)
    if (holder := context.world.names.get(key, owner)) != owner and holder:
        text = _("The name {name} is taken, whatever its case and accents.")
        hint = _("Choose another, or number them with --count.")
        if context.world[holder].retired:
            text = _("The name {name} is taken by someone who has left play.")
            hint = _("Choose another, or free it: campaign rename {name:typed} NEW_NAME --force")
        raise Refused(text, hint, name=context.world[holder].name)
    return name


def read_values(
    context: Context, character: Character, assignments: Iterable[str]
) -> dict[str, int]:
    """The new value of each trait, `xp` or `max_life` that is set with `=`, `+=` or `-=`."""
    values: dict[str, int] = {}
    for written, text in map(parsing.assignment, assignments):
        key = _checked_key(context, character, written.rstrip("+-"))
        if key in values:
            raise Refused(_("{name} is named twice."), _("Name each once."), name=key)
        values[key] = parsing.number(text)
        if written[-1] in "+-":
            own = {"xp": character.xp, "max_life": character.max_life}
            present = own[key] if key in own else read_trait(character, key)
            values[key] = present + (values[key] if written[-1] == "+" else -values[key])
            if values[key] > MAX_NUMBER:
                raise Refused(_("{what} must be at most {limit}."), what=key, limit=MAX_NUMBER)
            if values[key] < -MAX_NUMBER:
                raise Refused(_("{what} must be at least {limit}."), what=key, limit=-MAX_NUMBER)
    if len(character.traits | values) > MAX_TRAITS:
        raise Refused(_("A sheet holds at most {limit} traits."), limit=MAX_TRAITS)
    return values


def _checked_key(context: Context, character: Character, written: str) -> str:
    key = trait_key(written)
    if key in NOT_TRAITS:
        hint = _("Give a maximum with --life or max_life=N; override the rest with a ruling.")
        raise Refused(_("“{name}” is not a trait."), hint, name=written)
    if not re.fullmatch(rf"[^\W\d_][\w'.]{{0,{MAX_NAME - 1}}}", key):
        hint = _("A trait starts with a letter, and holds letters, digits, spaces and hyphens.")
        raise Refused(_("“{name}” is not a trait."), hint, name=written[:MAX_NAME])
    if key not in character.traits:
        context.object_to_slip(written, "max_life")
    return "xp" if key == "px" else key


def _spellings(assignments: Iterable[str], traits: Container[str]) -> dict[str, str]:
    typed = (parsing.assignment(each)[0].rstrip("+-") for each in assignments)
    return {key: each for each in typed if (key := trait_key(each)) != each and key in traits}


def edit_sheet(context: Context, character: Character, assignments: Sequence[str]) -> None:
    traits = read_values(context, character, assignments)
    xp, maximum = traits.pop("xp", character.xp), traits.pop("max_life", None)
    if maximum is None:
        old = context.game.life_from_traits(character, character.traits)
        new = context.game.life_from_traits(character, character.traits | traits)
        maximum = character.max_life + (0 if old is None or new is None else new - old)
    refuse_no_life(maximum)
    if traits:
        context.emit(TraitsSet(character.id, traits, _spellings(assignments, traits)))
    if xp != character.xp:
        context.emit(ExperienceChanged(who=character.id, amount=xp - character.xp))
    if moved := maximum - character.max_life:
        context.step(MAXIMUM_MOVED)
        context.emit(MaxLifeChanged(who=character.id, amount=moved))
        if not is_dead(character):
            context.game.maximum_moved(context, character, moved)


def refuse_no_life(maximum: int) -> None:
    if maximum < 1:
        raise Refused(_("Maximum life must be 1 or more."), _("Give it with --life or max_life=N."))


MAX_COUNT = 200
ADDED = rule("added", N_("{who:name} joins, with {life:points}"), headline=True)
CROWD_ADDED = rule(
    "crowd-added", N_("{who:name} to {last:name} join, with {life:points} each"), headline=True
)
LEFT_TO_THE_GM = rule("left-to-the-gm", N_("Left to the GM: {what}"))


def _read_template(text: str) -> Template:
    try:
        return decode(text, type=Template)
    except ValueError:
        raise Refused(_("{what} cannot take this value."), what="template") from None


def identity(context: Context, index: int = 0) -> int:
    """Made from the entry's number, so that it outlives any correction of that entry."""
    return context.entry * IDENTITIES_PER_ENTRY + index


class AddCharacter(Action):
    kind = "add-character"
    backstage = True
    summary = N_("Add a character, or a crowd of them.")
    example = "add character Aethys --life 900 resistance=100"
    arguments = ("name", "traits")
    filled_in = ("template",)
    private = ("from_",)

    name: Name
    traits: Assignments = Field(default=[])
    life: MaybeNatural = Field(default=None, description=N_("Maximum life."))
    npc: bool = Field(default=False, description=N_("Keep their numbers from the players."))
    count: Annotated[MaybeNatural, Field(ge=1, le=MAX_COUNT)] = Field(
        default=None,
        description=N_("Add this many, numbered on from the last wave."),
    )
    like: MaybeCharacter = Field(default=None, description=N_("Start from a copy of this sheet."))
    from_: Annotated[Text, Syntax(N_("FILE"))] = Field(
        default="", description=N_("Where to find that sheet: another campaign.")
    )
    template: str = ""  # what was found there, as JSON

    def retyped(self) -> Self:
        if not self.template:
            return self
        return self.model_copy(update={"like": _read_template(self.template).character.name})

    def model(self, context: Context) -> Template | None:
        if self.like is None:
            return _read_template(self.template) if self.template else None
        model = context.character(self.like)
        return Template(model, context.armour(model.armour) if model.armour else None)

    def decide(self, context: Context) -> None:
        model = self.model(context)
        sheet = self.blank_sheet(context, model.character if model else None)
        traits = read_values(context, sheet, self.traits)
        sheet.xp = traits.pop("xp", sheet.xp)
        maximum = traits.pop("max_life", self.life)
        copied = context.game.life_from_traits(sheet, sheet.traits) or 0
        sheet.traits = sheet.traits | traits
        sheet.spellings = sheet.spellings | _spellings(self.traits, traits)
        if maximum is None:
            derived = context.game.life_from_traits(sheet, sheet.traits)
            maximum = sheet.max_life if derived is None else derived
            maximum += sheet.max_life - copied if copied else 0  # a copy keeps any extra life
        if not maximum:
            raise self.no_life(context)
        refuse_no_life(maximum)
        sheet.life = sheet.max_life = maximum
        names = self.names(context)
        for index, name in enumerate(names):
            character = replace(sheet, id=identity(context, index), name=free_name(context, name))
            context.emit(CharacterEntered(who=character.id, character=character))
            if model and model.armour:
                context.game.copy_gear(context, context.character(character.id), model.armour)
        if model and model.left_out:
            context.step(LEFT_TO_THE_GM, what="; ".join(model.left_out))
        if len(names) == 1:
            context.step(ADDED, who=identity(context), life=maximum)
        else:
            context.step(CROWD_ADDED, who=identity(context), last=character.id, life=maximum)

    def blank_sheet(self, context: Context, model: Character | None) -> Character:
        sheet = Character(id=0, name=self.name, condition="active", life=0, max_life=0)
        if model:
            sheet.max_life, sheet.xp, sheet.npc = model.max_life, model.xp, model.npc
            sheet.traits, sheet.spellings = model.traits, model.spellings
            sheet.macros = model.macros
            sheet.pools = {
                key: replace(pool, value=pool.maximum or pool.value)
                for key, pool in model.pools.items()
            }
        sheet.npc |= self.npc
        return sheet

    def no_life(self, context: Context) -> Refused:
        return Refused(_("{name} needs a maximum life."), _("Add --life N."), name=self.name)

    def names(self, context: Context) -> list[str]:
        if self.count is None:
            return [self.name]
        last = _last_numbered(context.world, name_key(self.name), self.count)
        return [f"{self.name.strip()}{last + index}" for index in range(1, self.count + 1)]


def _last_numbered(world: World, stem: str, count: int) -> int:
    """The number after which a new wave fits, found without listing every foe there has been."""
    keys = [name_key(entity.name) for entity in world.in_play()]
    tails = [key[len(stem) :] for key in keys if key.startswith(stem)]
    last = max((int(tail) for tail in tails if tail.isdecimal()), default=0)
    while taken := [n for n in range(last + 1, last + count + 1) if f"{stem}{n}" in world.names]:
        last, leap = taken[-1], 1
        while f"{stem}{last + leap}" in world.names:
            last, leap = last + leap, leap * 2
    return last


EDITED = rule("edited", N_("{name:name}'s sheet: {changes}"), headline=True)
RENAMED = rule("renamed", N_("{old} is now called {new}"), headline=True)
RETIRED = rule("retired", N_("{who:name} leaves play"), headline=True)


class SetTraits(Action):
    kind = "set"
    backstage = True
    summary = N_("Edit a sheet: traits, max_life and xp. Use += and -= to add or take away.")
    example = "set Aethys vigueur=8 xp+=5"
    arguments = ("name", "changes")
    each = ("name",)

    name: CharacterRef
    changes: Annotated[Assignments, Field(min_length=1)]

    def decide(self, context: Context) -> None:
        context.step(EDITED)
        edit_sheet(context, context.character(self.name), self.changes)


class Rename(Action):
    kind = "rename"
    backstage = True
    summary = N_("Give a character or an armour another name.")
    example = "rename Garde1 Cassios"
    arguments = ("name", "new")

    name: AnyRef
    new: Name

    def decide(self, context: Context) -> None:
        entity = context.entity(self.name)
        context.step(RENAMED, old=entity.name)
        context.emit(Relisted(who=entity.id, name=free_name(context, self.new, entity.id)))


class Retire(Action):
    kind = "retire"
    backstage = True
    summary = N_("Take characters or armours out of play. They stay in the history.")
    example = "retire Garde1 Garde2"
    arguments = ("names",)

    names: Annotated[Entities, Field(min_length=1)]

    def decide(self, context: Context) -> None:
        for entity in distinct(context, self.names):
            context.step(RETIRED, who=entity.id)
            set_retired(context, entity, retired=True)
