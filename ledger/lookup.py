"""From a typed name to a character or an armour. The ledger never guesses a target."""

import re
from itertools import islice

from ledger.action import Ref
from ledger.being import Being
from ledger.errors import Refused
from ledger.language import _
from ledger.names import closest, name_key
from ledger.world import World

_MOST_LISTED = 12


class UnknownName(Refused):
    pass


class AmbiguousName(Refused):
    pass


def identify(name: Ref, kind: type[Being], *worlds: World) -> int:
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
    if near := _retired_starting_with(key, kind, worlds[0]) or closest(name, names):
        hint = _("Did you mean {names}?")
    elif re.match(r"\d|d\d", key):
        hint = _("Put a text of several words in quotes, and join faces with commas: --dice 7,3")
    else:
        hint = _("In play: {names}.") if names else _("Add them first, with campaign add.")
    text = _("Nobody here is called “{name}”.")
    raise UnknownName(text, hint, name=name[:100], names=listed(near or names))


def _retired_starting_with(key: str, kind: type[Being], world: World) -> list[str]:
    """They answer to their whole name only."""
    found = (world[who] for name, who in world.names.items() if key and name.startswith(key))
    return [each.name for each in islice(found, _MOST_LISTED + 1) if isinstance(each, kind)]


def starting_with(start: str, kind: type[Being], world: World) -> list[int]:
    """Everyone in play whom `Guard*` means."""
    key, in_play = name_key(start), world.in_play()
    if found := [
        each.id
        for each in in_play
        if isinstance(each, kind) and name_key(each.name).startswith(key)
    ]:
        return found
    raise UnknownName(_("No name in play starts with “{name}”."), name=start[:100])


def listed(names: list[str]) -> str:
    return ", ".join(names[:_MOST_LISTED]) + ("…" if len(names) > _MOST_LISTED else "")
