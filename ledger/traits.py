"""Reading a character's traits, for a check or for the `@trait` of an expression."""

from collections.abc import Mapping

from ledger.character import Character
from ledger.dice.terms import Expression
from ledger.errors import Refused
from ledger.language import _
from ledger.lookup import listed
from ledger.names import closest, trait_key


class UnknownTrait(Refused):
    pass


def read_trait(character: Character, trait: str) -> int:
    if (value := character.traits.get(trait_key(trait))) is not None:
        return value
    near = closest(trait, character.traits)
    raise UnknownTrait(
        _("{name} has no trait “{trait}”."),
        _("Did you mean {near}?")
        if near
        else _("Give a number in its place, or add it: campaign set {name:typed} {trait}=N"),
        name=character.name,
        trait=trait,
        near=listed(near),
    )


def variables(
    expression: Expression, by: Character | None, known: Mapping[str, int] | None
) -> dict[str, int]:
    values = {}
    for name in expression.variables:
        if known and name in known:
            values[name] = known[name]
        elif by:
            values[name] = read_trait(by, name)
        else:
            raise Refused(_("@{name} needs a sheet to read."), _("Add --by NAME."), name=name)
    return values
