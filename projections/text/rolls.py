"""A roll, in words and as JSON."""

from itertools import groupby
from typing import Any

from msgspec.structs import asdict, replace

from ledger.dice.expression import die_name
from ledger.dice.roll import Roll
from ledger.i18n import _
from ledger.rules.terms import modifier, term


def role_name(role: str) -> str:
    word, _space, number = role.partition(" #")[0].partition(" ")
    return f"{term(word)} {number}".strip()


def faces(roll: Roll) -> str:
    """Dropped faces are in round brackets."""
    dropped = set(roll.dropped)
    each = [f"({face})" if index in dropped else str(face) for index, face in enumerate(roll.dice)]
    return f"[{', '.join(each)}]"


def provenance(roll: Roll) -> str:
    if not roll.dice:
        return _("total given")
    if roll.origins:
        throws = groupby(roll.faces(), lambda face: replace(face.origin, counter=0))
        return _("; ").join(
            f"{faces(part := Roll.of(roll.role, [*run]))} {provenance(part)}"
            for _origin, run in throws
        )
    if roll.correction and roll.source == "physical":
        return _("faces given by the GM in correction #{entry}").format(entry=roll.correction)
    if roll.correction:
        text = _("{source}, rolled by correction #{entry}")
        return text.format(source=term(roll.source), entry=roll.correction)
    if roll.stream.startswith("player:"):
        return _("ledger dice, from the player's own nonce")
    return term(roll.source)


def modifiers(roll: Roll) -> str:
    return ", ".join(f"{modifier(name)} {value}" for name, value in roll.modifiers.items())


def verdict(roll: Roll) -> str:
    if roll.success and roll.margin is not None:
        return _("success, margin {margin}").format(margin=roll.margin)
    return "" if roll.success is None else term("success" if roll.success else "failure")


def is_at_most(roll: Roll) -> bool:
    """Whether a total that equals the score succeeds. Its target is then stored as one more."""
    return roll.under and roll.margin == (roll.target or 0) - 1 - (roll.total or 0)


def target(roll: Roll) -> int | None:
    """As the table would say it."""
    return (roll.target or 0) - 1 if is_at_most(roll) else roll.target


def target_in_words(roll: Roll, *, in_a_line: bool = False) -> str:
    if roll.target is None:
        return ""
    if roll.under:
        text = _("at most {target}") if is_at_most(roll) else _("under {target}")
    else:
        text = _("against {target}") if in_a_line else _("{target} or more")
    return text.format(target=target(roll))


def describe(roll: Roll, *, itemised: bool = True) -> str:
    """Such as `1d10+17 [9] = 26 against 20 (intelligence 8, forge 9): success, margin 6`."""
    parts = [roll.expression or " ".join(map(die_name, dict.fromkeys(roll.sides)))]
    if roll.dice:
        parts.append(faces(roll))
    if roll.total is not None and roll.dice != [roll.total] and str(roll.total) != roll.expression:
        parts.append(f"= {roll.total}")
    if roll.target is not None:
        parts.append(target_in_words(roll, in_a_line=True))
    if itemised and roll.modifiers and list(roll.modifiers.values()) != [target(roll)]:
        parts.append(f"({modifiers(roll)})")
    text = " ".join(parts)
    return _("{what}: {result}").format(what=text, result=end) if (end := verdict(roll)) else text


def as_json(roll: Roll, roller: str | None) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "role": roll.role.partition(" #")[0],  # less the identities that label a part
        "by": roller,
        "expression": roll.expression,
        "dice": roll.dice,
        "sides": roll.sides,
        "dropped": roll.dropped,
        "total": roll.total,
        "modifiers": {name.strip("()"): value for name, value in roll.modifiers.items()},
        "source": roll.source,
        "correction": roll.correction,
    }
    if roll.notation:
        fields["notation"] = roll.notation
    if roll.stream:
        fields |= {"stream": roll.stream, "counter": roll.counter}
    if roll.origins:
        fields["origins"] = [*map(asdict, roll.origins)]
    if roll.success is not None:
        fields |= {"target": roll.target, "success": roll.success, "margin": roll.margin}
    return fields
