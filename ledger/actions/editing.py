"""Checking and applying what is written on a sheet: names and traits."""

import re
from collections.abc import Iterable

from ledger import typed
from ledger.action import MAX_NAME
from ledger.actions.life import DEAD
from ledger.character import Character, ExperienceChanged, MaxLifeChanged, TraitsSet
from ledger.errors import Objection, Refused
from ledger.language import N_, _
from ledger.names import name_key, near_miss, trait_key
from ledger.rules import rule
from ledger.traits import read_trait
from ledger.turn import Turn

MAX_TRAITS = 500
MAXIMUM_MOVED = rule(
    "maximum-moved",
    default=N_("When a character's maximum life changes, current life moves by as much."),
)
_NOT_TRAITS = ("life", "pv", "condition", "penalty", "name", "npc", "retired")


class NameTaken(Refused):
    pass


class MisspeltTrait(Objection):
    pass


def free_name(turn: Turn, name: str, owner: int | None = None) -> str:
    name, key = name.strip(), name_key(name)
    if not key or "=" in key or key.lstrip("#").isdigit() or len(name) > MAX_NAME:
        hint = _("A name has 1 to {limit} characters, is not a number and holds no “=”.")
        raise Refused(_("“{name}” cannot be a name."), hint, name=name, limit=MAX_NAME)
    if (holder := turn.world.names.get(key, owner)) != owner and holder:
        raise NameTaken(
            _("The name {name} is taken, whatever its case and accents."),
            _("Choose another, or number them with --count."),
            name=turn.world[holder].name,
        )
    return name


def read_values(turn: Turn, character: Character, assignments: Iterable[str]) -> dict[str, int]:
    """The new value of each trait, `xp` or `max_life` that is set with `=`, `+=` or `-=`."""
    values: dict[str, int] = {}
    for written, text in map(typed.assignment, assignments):
        key = _checked_key(turn, character, written.rstrip("+-"))
        if key in values:
            raise Refused(_("{name} is named twice."), _("Name each once."), name=key)
        values[key] = typed.number(text)
        if written[-1] in "+-":
            own = {"xp": character.xp, "max_life": character.max_life}
            present = own[key] if key in own else read_trait(character, key)
            values[key] = present + (values[key] if written[-1] == "+" else -values[key])
    if len(character.traits | values) > MAX_TRAITS:
        raise Refused(_("A sheet holds at most {limit} traits."), limit=MAX_TRAITS)
    return values


def _checked_key(turn: Turn, character: Character, written: str) -> str:
    key = trait_key(written)
    if key in _NOT_TRAITS:
        hint = _("Give a maximum with --life or max_life=N; override the rest with a ruling.")
        raise Refused(_("“{name}” is not a trait."), hint, name=written)
    if not re.fullmatch(rf"[^\W\d_][\w'.]{{0,{MAX_NAME - 1}}}", key):
        hint = _("A trait starts with a letter, and holds letters, digits, spaces and hyphens.")
        raise Refused(_("“{name}” is not a trait."), hint, name=written[:MAX_NAME])
    if key not in character.traits and (meant := near_miss(key, (*turn.game.traits, "max_life"))):
        text = _("“{name}” looks like a slip for {meant}, which the rules read.")
        hint = _("Write {meant}, or add --force to keep it as a trait of its own.")
        turn.object(MisspeltTrait(text, hint, name=written, meant=meant))
    return "xp" if key == "px" else key


def edit_sheet(turn: Turn, character: Character, assignments: Iterable[str]) -> None:
    traits = read_values(turn, character, assignments)
    xp, maximum = traits.pop("xp", character.xp), traits.pop("max_life", None)
    if maximum is None:
        old = turn.game.life_from_traits(character, character.traits)
        new = turn.game.life_from_traits(character, character.traits | traits)
        maximum = character.max_life + (0 if old is None or new is None else new - old)
    refuse_no_life(maximum)
    if traits:
        turn.emit(TraitsSet(who=character.id, traits=traits))
    if xp != character.xp:
        turn.emit(ExperienceChanged(who=character.id, amount=xp - character.xp))
    if maximum != character.max_life:
        turn.step(MAXIMUM_MOVED)
        turn.emit(MaxLifeChanged(who=character.id, amount=maximum - character.max_life))
        if character.condition not in DEAD:
            turn.game.life_changed(turn, character)


def refuse_no_life(maximum: int) -> None:
    if maximum < 1:
        raise Refused(_("Maximum life must be 1 or more."), _("Give it with --life or max_life=N."))
