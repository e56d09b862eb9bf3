"""An expression thrown again, on faces that are already recorded."""

from collections.abc import Mapping
from functools import lru_cache

from ledger.dice.notation import parse
from ledger.dice.roll import Roll


class _OtherDice(Exception):
    pass


def throw_again(expression: str, values: Mapping[str, int], roll: Roll) -> Roll | None:
    """The same dice under this expression, or None if it asks for others."""
    known = tuple(values.items()) if values else ()
    if not (thrown := _thrown(expression, tuple(roll.sides), tuple(roll.dice), known)):
        return None
    return roll.counted(expression, thrown[0], thrown[1].copy())


@lru_cache(maxsize=1024)  # most rolls are of one or two dice, and so come again and again
def _thrown(
    expression: str,
    dice: tuple[int, ...],
    faces: tuple[int, ...],
    values: tuple[tuple[str, int], ...],
) -> tuple[int, list[int]] | None:
    """The total, and which faces are dropped."""
    recorded = zip(dice, faces, strict=False)

    def draw(wanted: int) -> int:
        sides, face = next(recorded, (None, 0))
        if sides != wanted:
            raise _OtherDice
        return face

    try:
        total, throw = parse(expression).throw(draw, dict(values))
    except _OtherDice:
        return None
    return (total, throw.dropped) if len(throw.faces) == len(faces) else None
