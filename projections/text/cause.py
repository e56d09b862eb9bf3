"""Why an entry's dice came out as they did, in one sentence. It knows only what its row holds."""

from ledger.dice.roll import Roll
from ledger.games import game_named
from ledger.i18n import _
from ledger.rules.terms import term
from projections.rows import Row
from projections.text import rolls
from projections.text.changes import gauge_moves, move_in_words
from projections.text.formatting import FEW, capitalised, in_a_list

_PLAIN_ROLES = ("roll", "check", "opposed")


def cause_of(row: Row) -> str:
    if row.kind == "secret":
        return _("The GM keeps this entry secret.")
    if not row.rolls:
        return _("No die was rolled in the open for this entry.")
    made = [roll for roll, _roller in row.rolls]
    if len(made) > FEW:
        clauses = [_in_bulk(made)]
    else:
        clauses = [_clause(roll, roller) for roll, roller in row.rolls]
        judged = sum(roll.success is not None for roll in made)
        clauses.insert(judged, game_named(row.applied.change_set.world.game).decider(made))
    text = capitalised(_("; ").join(filter(None, clauses)))
    if result := _result(row):
        return _("{cause}, so {result}.").format(cause=text, result=result)
    return f"{text}."


def _in_bulk(made: list[Roll]) -> str:
    if verdicts := [roll.success for roll in made if roll.success is not None]:
        text = _("each of {n} rolls is judged by itself, and successes number {successes}")
        return text.format(n=len(verdicts), successes=sum(verdicts))
    return _("each of {n} rolls is counted by itself").format(n=len(made))


def _clause(roll: Roll, roller: str | None) -> str:
    values = {"roll": _subject(roll, roller), "faces": rolls.faces(roll)[1:-1]}
    values["verdict"] = _("succeeds") if roll.success else _("fails")
    if roll.total is None:
        return _without_total(roll).format_map(values)
    values["total"] = _total(roll)
    if roll.success is None:
        return _("{roll} comes to {total}").format_map(values)
    if roll.target is None:
        return _("{roll} {verdict} with {total}").format_map(values)
    is_under = roll.total < roll.target
    if rolls.is_at_most(roll):
        comparison = _("{total} is at most {target}") if is_under else _("{total} is over {target}")
    elif roll.under:
        comparison = (
            _("{total} is under {target}") if is_under else _("{total} is not under {target}")
        )
    else:
        comparison = (
            _("{total} is short of {target}") if is_under else _("{total} reaches {target}")
        )
    target = _itemised(rolls.target(roll) or 0, [rolls.modifiers(roll)] if roll.under else [])
    agrees = (is_under == roll.under) == roll.success  # a game may let a face overrule the total
    text = _("{roll} {verdict} because {fact}") if agrees else _("{roll} {verdict} although {fact}")
    return text.format(**values, fact=comparison.format(total=values["total"], target=target))


def _without_total(roll: Roll) -> str:
    if not roll.private:
        return _("{roll} shows {faces}")
    if not roll.dice:
        return _("{roll} has a total that only the GM knows")
    if roll.success is None:
        return _("{roll} shows {faces}, before whatever only the GM knows is counted")
    return _("{roll} shows {faces} and {verdict}, on numbers that only the GM knows")


def _subject(roll: Roll, roller: str | None) -> str:
    role = roll.role.partition(" ")[0]
    kind = term("roll") if role in _PLAIN_ROLES else _("{role} roll").format(role=term(role))
    text = _("{name}'s {roll}") if roller else _("the {roll}")
    return text.format(name=roller, roll=kind)


def _total(roll: Roll) -> str:
    details = [] if roll.under else [rolls.modifiers(roll)]
    if roll.dice and roll.dice != [roll.total]:
        thrown = _("{faces} on {expression}") if roll.expression else "{faces}"
        details.insert(0, thrown.format(faces=rolls.faces(roll)[1:-1], expression=roll.expression))
    return _itemised(roll.total or 0, details)


def _itemised(number: int, details: list[str]) -> str:
    return f"{number} ({text})" if (text := ", ".join(filter(None, details))) else str(number)


def _result(row: Row) -> str:
    """Who lost or regained what. The rules' own sentence is used where it says why that differs."""
    cast = row.applied.change_set
    if row.corrects or not (moves := gauge_moves(cast)) or len(moves) > FEW:
        return ""
    if row.applied.outcome.steps and all(roll.success is None for roll, _roller in row.rolls):
        return row.text
    return in_a_list([move_in_words(cast, *each) for each in moves.items()])
