"""Paying from a pool, and refilling it."""

from collections.abc import Callable

from ledger.errors import Refused
from ledger.i18n import N_, _
from ledger.model.character import Character, PoolMoved
from ledger.rules import parsing
from ledger.rules.citations import rule
from ledger.rules.context import Context
from ledger.rules.lookup import key_among, lacking

PAID = rule(
    "paid",
    default=N_("Whoever spends from a pool pays first. More than is left is refused."),
)
REFILLED = rule(
    "refilled",
    default=N_(
        "A pool refills at the start of its owner's turn, at the end of a fight, "
        "or after one rest of theirs that is long enough."
    ),
)


class PoolRunDry(Refused):
    pass


def read_cost(cost: str) -> tuple[str, int]:
    name, equals, amount = cost.partition("=")
    return name, parsing.natural(amount) if equals else 1


def pool_key(character: Character, name: str) -> str:
    if not (key := key_among(name, character.pools)):
        raise lacking(_("{name} has no pool “{what}”."), character, name, character.pools)
    return key


def pay(context: Context, character: Character, name: str, amount: int) -> None:
    pool = character.pools[key := pool_key(character, name)]
    if amount > pool.value:
        paid = _paid_so_far(context, character, key)  # which the refusal gives back
        text = (
            _("{name} has {left} {pool} left, and needs at least {amount} in all.")
            if paid
            else _("{name} has {left} {pool} left, and needs {amount}.")
        )
        raise PoolRunDry(
            text, name=character.name, left=pool.value + paid, pool=pool.name, amount=amount + paid
        )
    context.step(PAID)
    context.emit(PoolMoved(character.id, key, -amount))


def _paid_so_far(context: Context, character: Character, key: str) -> int:
    """What the earlier parts of this entry have taken from a pool."""
    moves = (each for each in context.events if isinstance(each, PoolMoved))
    return -sum(each.amount for each in moves if (each.who, each.key) == (character.id, key))


def refill(context: Context, character: Character, is_due: Callable[[str | int], bool]) -> None:
    for key, pool in character.pools.items():
        if pool.refill and is_due(pool.refill) and (lack := (pool.maximum or 0) - pool.value) > 0:
            context.step(REFILLED, who=character.id)
            context.emit(PoolMoved(character.id, key, lack, refill=True))
