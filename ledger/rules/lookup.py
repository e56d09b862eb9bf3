"""Finding a character, an armour or a trait from what was typed. It never guesses."""

import re
from collections.abc import Mapping
from itertools import islice

from ledger.errors import Refused
from ledger.i18n import _
from ledger.model.character import Character, Effect, Macro, Pool
from ledger.model.entity import Entity
from ledger.model.world import World
from ledger.names import closest, name_key, trait_key

Ref = int | str  # an identity, or a name as typed
EVERYONE, PARTY = "*", ("party", "groupe")
NOT_TRAITS = ("life", "pv", "condition", "penalty", "name", "npc", "retired")
_MOST_LISTED = 12


class UnknownName(Refused):
    pass


class NumberForName(UnknownName):
    pass


class AmbiguousName(Refused):
    pass


def identify(name: Ref, kind: type[Entity], *worlds: World) -> int:
    """An exact name wins, in the first world that has it; then a unique prefix."""
    if isinstance(name, int):
        return name
    key = name_key(name)
    for world in worlds:
        if key in world.names:
            return world.names[key]
    in_play = [each for world in worlds for each in world.in_play() if isinstance(each, kind)]
    found = {each.id: each.name for each in in_play if key and name_key(each.name).startswith(key)}
    if len(found) == 1:
        return next(iter(found))
    if found:
        raise AmbiguousName(
            _("“{name}” could be {names}."),
            _("Type more of the name."),
            name=name,
            names=listed(list(found.values())),
        )
    names = list(dict.fromkeys(each.name for each in in_play))
    text = _("Nobody here is called “{name}”.")
    if near := _retired_starting_with(key, kind, worlds[0]) or closest(name, names):
        hint = _("Did you mean {names}?")
    elif re.match(r"\d|d\d", key):
        hint = _("Put a text of several words in quotes, and join faces with commas: --dice 7,3")
        raise NumberForName(text, hint, name=name[:100])
    else:
        hint = _("In play: {names}.") if names else _("Add them first, with campaign add.")
    raise UnknownName(text, hint, name=name[:100], names=listed(near or names))


def _retired_starting_with(key: str, kind: type[Entity], world: World) -> list[str]:
    """They answer to their whole name only."""
    found = (world[who] for name, who in world.names.items() if key and name.startswith(key))
    return [each.name for each in islice(found, _MOST_LISTED + 1) if isinstance(each, kind)]


def is_group(name: object) -> bool:
    return isinstance(name, str) and (name.endswith("*") or name_key(name) in PARTY)


def is_broad(name: object) -> bool:
    """Whether it is a group that never reaches someone hidden."""
    return isinstance(name, str) and (name == EVERYONE or name_key(name) in PARTY)


def members(group: str, kind: type[Entity], world: World) -> list[int]:
    """Everyone in play whom `Guard*`, `*` or `party` means, in the order they were added."""
    start, broad = name_key(group.removesuffix("*")), is_broad(group)
    reached = [
        each for each in world.in_play() if isinstance(each, kind) and not (broad and each.hidden)
    ]
    if group.endswith("*"):
        found = [each.id for each in reached if name_key(each.name).startswith(start)]
        text = _("No name in play starts with “{name}”.")
    else:
        found = [each.id for each in reached if isinstance(each, Character) and not each.npc]
        text = _("No player's character is in play.")
    if not found:
        raise UnknownName(text, name=group[:-1][:100])
    return found


def listed(names: list[str]) -> str:
    return ", ".join(names[:_MOST_LISTED]) + ("…" if len(names) > _MOST_LISTED else "")


class UnknownTrait(Refused):
    pass


def read_trait(character: Character, trait: str, traits: Mapping[str, int] | None = None) -> int:
    """`traits` are those that count now, if not the sheet's own."""
    traits = character.traits if traits is None else traits
    if (value := traits.get(trait_key(trait))) is not None:
        return value
    near = closest(trait, traits)
    raise UnknownTrait(
        _("{name} has no trait “{trait}”."),
        _("Did you mean {near}?")
        if near
        else _("Give a number in its place, or add it: campaign set {name:typed} {trait}=N"),
        name=character.name,
        trait=trait,
        near=listed(near),
    )


def key_among(name: str, held: Mapping[str, Effect | Pool | Macro]) -> str | None:
    """The key of an effect, pool or macro: by its whole name, else by a unique start."""
    key = trait_key(name)
    starting = [each for each in held if key and each.startswith(key)]
    return key if key in held else starting[0] if len(starting) == 1 else None


def lacking(
    text: str, owner: Character, name: str, held: Mapping[str, Effect | Pool | Macro]
) -> Refused:
    hint = _("Choose from: {choices}.") if held else ""
    choices = listed([each.name for each in held.values()])
    return UnknownName(text, hint, name=owner.name, what=name[:80], choices=choices)


def stored_identity(text: str) -> Ref:
    """Within a text field, an identity is stored as `#2000`."""
    return int(text[1:]) if re.fullmatch(r"#[0-9]{1,15}", text) else text


def as_stored(name: Ref) -> str:
    """What `stored_identity` reads."""
    return f"#{name}" if isinstance(name, int) else name
