"""The facts of a case file, as labels and values, for the terminal and the page alike."""

from ledger.dice.expression import die_name
from ledger.dice.roll import Roll
from ledger.i18n import _
from projections.audit import CaseFile
from projections.text import rolls
from projections.text.formatting import game_time, percent, real_time

Facts = list[tuple[str, str]]


def facts_of(case: CaseFile) -> list[Facts]:
    row = case.explanation.row
    session = _("Session {number}").format(number=row.session)
    general = [
        (_("real time"), f"{real_time(row.time)} · {session}"),
        (_("game time"), game_time(row.clock)),
        (_("receipt"), row.receipt or ""),
        *([(_("note"), row.note)] if row.note else []),
        *((_("spare dice"), text) for text in case.spare),
    ]
    each = zip(row.rolls, case.chances, strict=True)
    return [general, *(_of_roll(roll, roller, chance) for (roll, roller), chance in each)]


def _of_roll(roll: Roll, roller: str | None, chance: float | None) -> Facts:
    dice, source = ", ".join(map(die_name, dict.fromkeys(roll.sides))), rolls.provenance(roll)
    if roll.stream:
        source += " · " + _("draw {number}").format(number=roll.counter)
    dropped = f" · {_('dropped faces are in round brackets')}" if roll.dropped else ""
    odds = (
        _("{chance} to succeed") if roll.target is not None else _("{chance} to roll this or more")
    )
    facts = {
        _("roller"): f"{roller or _('not named')} ({rolls.role_name(roll.role)})",
        _("expression"): roll.expression,
        _("faces"): f"{rolls.faces(roll)} · {dice}{dropped}" if roll.dice else "",
        _("source"): source,
        _("modifiers"): rolls.modifiers(roll),
        _("total"): "" if roll.total is None else str(roll.total),
        _("target"): rolls.target_in_words(roll),
        _("margin"): "" if roll.margin is None else str(roll.margin),
        _("result"): "" if roll.success is None else _("success") if roll.success else _("failure"),
        _("odds"): "" if chance is None else odds.format(chance=percent(chance)),
    }
    return [(label, value) for label, value in facts.items() if value]
