"""Concentration.

A caster's marks: `holds:ID` for each bearer of the effect, so that no rule has to search the
world, and `dc:N` for each save that they owe, the oldest with the lowest N.
"""

from ledger.i18n import N_
from ledger.model.character import Character, Effect
from ledger.rules.citations import Rule, rule
from ledger.rules.context import Context
from ledger.rules.terms import define_pending, define_terms

CONCENTRATION = define_pending(
    "concentration", N_("concentration save"), "save {name} concentration"
)
define_terms({"concentrating": N_("concentrating")})
LOWEST_DC = 10

SHAKEN = rule(
    "5e.shaken",
    N_("{who:name} took {amount} while concentrating: a save is due, at DC {dc}"),
    book=N_(
        "Each damage taken while concentrating calls for a Constitution save, at DC 10 or half "
        "the damage if that is more."
    ),
    default=N_("Damage that temporary life absorbs counts too."),
)
JUDGED = rule(
    "5e.concentration-save",
    N_("{who:name} saves to concentrate, against DC {dc}: {verdict:term}"),
    headline=True,
)
BROKEN = rule(
    "5e.concentration-broken",
    N_("Concentration ends, and with it {label} on {who:name}"),
    book=N_(
        "Concentration ends with a failed save, with another spell that needs it, or when the "
        "caster is incapacitated or dies."
    ),
)
OUT_OF_PLAY = rule(
    "5e.concentration-out-of-play",
    N_("{label} ends for {who:name}"),
    default=N_(
        "An effect that needs concentration ends when its bearer or its caster leaves play."
    ),
)
NOT_DUE = rule(
    "5e.concentration-not-due",
    N_("{who:name} has no concentration save to make: nothing changes"),
    headline=True,
    moot=True,
    default=N_("A death save or a concentration save that is not due is recorded, and no more."),
)


def _numbered(caster: Character, stem: str) -> list[int]:
    return sorted(int(key.removeprefix(stem)) for key in caster.marks if key.startswith(stem))


def is_concentrating(caster: Character) -> bool:
    return bool(_numbered(caster, "holds:"))


def oldest_dc(caster: Character) -> int | None:
    return next((caster.marks[f"dc:{place}"] for place in _numbered(caster, "dc:")), None)


def hold(context: Context, caster: Character, bearer: Character) -> None:
    context.mark(caster, **{f"holds:{bearer.id}": 1})


def release(context: Context, bearer: Character, effect: Effect) -> None:
    """An effect has ended. With the last that they held, a caster owes no more saves."""
    if effect.by and CONCENTRATION in effect.tags:
        context.mark(caster := context.character(effect.by), **{f"holds:{bearer.id}": 0})
        if not is_concentrating(caster):
            drop_saves(context, caster)


def drop_saves(context: Context, caster: Character) -> None:
    context.mark(caster, **{f"dc:{place}": 0 for place in _numbered(caster, "dc:")})
    context.set_pending(caster, CONCENTRATION, False)


def end(context: Context, caster: Character, cited: Rule = BROKEN) -> None:
    for bearer in map(context.character, _numbered(caster, "holds:")):
        for effect in bearer.effects.values():
            if effect.by == caster.id and CONCENTRATION in effect.tags:
                context.end_effect(bearer.id, effect, cited)


def leave_play(context: Context, leaver: Character) -> None:
    """Nothing happens to the retired, so what they bear or hold could last for ever."""
    for effect in leaver.effects.values():
        if CONCENTRATION in effect.tags:
            context.end_effect(leaver.id, effect, OUT_OF_PLAY)
    end(context, leaver, OUT_OF_PLAY)


def shake(context: Context, caster: Character, damage: int) -> None:
    if is_concentrating(caster):
        dc, place = max(LOWEST_DC, damage // 2), max(_numbered(caster, "dc:"), default=0) + 1
        context.step(SHAKEN, who=caster.id, amount=damage, dc=dc)
        context.mark(caster, **{f"dc:{place}": dc})
        context.set_pending(caster, CONCENTRATION, True)


def settle_save(context: Context, caster: Character, success: bool) -> None:
    """The oldest save that they owe has been rolled."""
    if not (owed := _numbered(caster, "dc:")):
        context.step(NOT_DUE, who=caster.id)
        return
    oldest, verdict = f"dc:{owed[0]}", "success" if success else "failure"
    context.step(JUDGED, who=caster.id, dc=caster.marks[oldest], verdict=verdict)
    if success:
        context.mark(caster, **{oldest: 0})
        context.set_pending(caster, CONCENTRATION, len(owed) > 1)
    else:
        end(context, caster)
