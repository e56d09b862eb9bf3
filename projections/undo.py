"""What `undo` and `redo` would do next, and what each correction changed."""

from typing import NamedTuple

from ledger.app.timeline import Corrected, Fate
from ledger.corrections.history import History
from ledger.corrections.impacts import differences
from ledger.corrections.plan import next_redo, next_undo
from ledger.i18n import N_, _
from ledger.model.entity import GAUGES, NOBODY
from ledger.model.world import ChangeSet
from ledger.rules.entry import Outcome
from ledger.rules.terms import CONDITIONS, points, term
from ledger.visibility.public import npcs_after_all
from projections.text.formatting import duration
from projections.text.labels import field_label, gauge_label
from projections.text.narration import dropped_words
from projections.text.rolls import role_name
from projections.viewer import name_in

_EFFECTS = {
    "begins": N_("{name} now comes under {effect}"),
    "not begins": N_("{name} no longer comes under {effect}"),
    "ends": N_("{effect} now ends for {name}"),
    "not ends": N_("{effect} no longer ends for {name}"),
}


class Next(NamedTuple):
    undo: int | None
    redo: int | None


class Consequence(NamedTuple):
    entry: int
    text: str


def what_next(history: History) -> Next:
    return Next(next_undo(history), next_redo(history))


def consequences(correction: Corrected, cast: ChangeSet, most: int | None) -> list[Consequence]:
    """The later entries whose outcome it changed; the `most` decisive, if given."""
    return [
        Consequence(new.entry, consequence(old, new, cast)) for old, new in correction.revised(most)
    ]


def cautions(correction: Corrected) -> list[str]:
    """What the GM should know of an `amend`."""
    subject, former, lines = correction.subject, correction.former, list[str]()
    if not former:
        return lines
    if dropped := dropped_words(former, subject, correction.cast):
        lines.append(
            _("Left out of #{entry}: {words}").format(entry=subject.entry, words=", ".join(dropped))
        )
    if subject.secret and not former.secret:
        text = _("#{entry} was open: players may have seen it, and their jsonl export keeps it")
        lines.append(text.format(entry=subject.entry))
    elif npcs_after_all(former, subject):
        text = _(
            "Players may have seen the numbers since #{entry}, and their jsonl export keeps them"
        )
        lines.append(text.format(entry=subject.entry))
    if not (former.secret or subject.secret) and former.action.note not in subject.action.note:
        text = _("Players still read the old note. To hide it: amend {entry} secret=true")
        lines.append(text.format(entry=subject.entry))
    return lines


def fate_in_words(fate: Fate) -> str:
    if fate.undone_by:
        return _("undone by #{entry}").format(entry=fate.undone_by)
    if fate.amended_by:
        return _("amended by #{entry}").format(entry=fate.amended_by)
    return _("changed by #{entry}").format(entry=fate.revised_by) if fate.revised_by else ""


def consequence(old: Outcome, new: Outcome, cast: ChangeSet) -> str:
    kind = term(new.action.verb())
    if old.undone != new.undone:
        text = _("{kind} taken back too") if new.undone else _("{kind} brought back too")
        return text.format(kind=kind)
    parts = [_("kept as the GM's ruling")] if new.kept_by_force > old.kept_by_force else []
    parts += [_("no longer needs the GM's ruling")] if new.kept_by_force < old.kept_by_force else []
    found = [
        (cast, who, field, *(_named(cast, pair) if field in ("turn", "actor") else pair))
        for (who, field), pair in differences(old, new).items()
    ]
    parts += filter(None, (_in_words(*each) for each in found))
    parts = parts or [_minor_in_words(*each) for each in found]
    return _("; ").join(parts) or _("decided again, to the same effect")


def _named(cast: ChangeSet, turns: tuple[object, object]) -> tuple[object, object]:
    was, now = (name_in(cast, int(str(who or NOBODY))) for who in turns)
    return was, now


def _in_words(cast: ChangeSet, who: int, field: str, was: object, now: object) -> str:
    """`was` and `now` are what the entry did to a field, or None. Empty if not worth telling."""
    name, label = name_in(cast, who) if who else "", field_label(cast, who, field)
    if {was, now} & {"success", "failure"}:
        return _verdict(was, now).format(role=role_name(field))
    if field == "condition":
        plain = _("{name} now becomes {now}") if now else _("{name} no longer becomes {was}")
        text = CONDITIONS[str(now)].now or CONDITIONS[str(was)].no_longer
        return (_(text) if text else plain).format(
            name=name, was=term(str(was)), now=term(str(now))
        )
    if field == "penalty":
        if now not in (None, "0"):
            return _("{name} now takes a penalty of {n}").format(name=name, n=now)
        text = _("{name} no longer takes a penalty of {n}")
        return "" if was in (None, "0") else text.format(name=name, n=was)
    if field == "actor":
        return _("it is now made by {now} instead of {was}").format(was=was, now=now)
    if field == "turn":
        return _("the turn goes to {now} instead of {was}").format(was=was, now=now)
    if field.startswith("effects."):
        return _(_EFFECTS[str(now or f"not {was}")]).format(
            name=name, effect=field.partition(".")[2]
        )
    if field == "clock":
        spans = {"was": duration(int(str(was or 0)) / 60), "now": duration(int(str(now or 0)) / 60)}
        return _("it takes {now} instead of {was}").format_map(spans)
    if isinstance(was, int) or isinstance(now, int):
        unit = gauge_label(cast, who) if field in GAUGES else label
        return _movement(name, unit, int(str(was or 0)), int(str(now or 0)))
    if field == "pending" or was is None or now is None:
        return ""
    if field == "name":
        return _("{was} is now called {now}").format(was=was, now=now)
    what = f"{name} {label}" if name else f"{role_name(field.removeprefix('total '))} {_('total')}"
    return _("{what} {now} instead of {was}").format(
        what=what, was=term(str(was)), now=term(str(now))
    )


def _minor_in_words(cast: ChangeSet, who: int, field: str, was: object, now: object) -> str:
    """What `_in_words` leaves out, for an entry in which nothing else differs."""
    if {was, now} & {"success", "failure"} or not who:
        text = _("the {role} now counts") if now else _("the {role} no longer counts")
        return text.format(role=role_name(field.removeprefix("total ")))
    name = name_in(cast, who)
    if field == "pending":
        return _pending(name, was, now)
    if field == "penalty":
        text = _("it now lifts {name}'s penalty") if now else _("it lifts no penalty from {name}")
    else:
        text = (
            _("it now changes {name} ({what})")
            if now
            else _("it no longer changes {name} ({what})")
        )
    return text.format(name=name, what=field_label(cast, who, field))


def _pending(name: str, was: object, now: object) -> str:
    """Each of `was` and `now` lists all that the entry left pending, if it changed any of that."""
    old, new = ({*str(each or "").split(",")} - {""} for each in (was, now))
    if items := new - old:
        text = _("now pending for {name}: {items}")
    elif items := old - new:
        text = _("no longer pending for {name}: {items}")
    elif now is None:
        text = _("it no longer settles anything for {name}")
    else:
        text = _("it now settles what was pending for {name}")
    return text.format(name=name, items=", ".join(map(term, sorted(items))))


def _verdict(was: object, now: object) -> str:
    if now == "success":
        return _("the {role} now succeeds")
    return _("the {role} now fails") if now and was else ""


def _movement(name: str, unit: str, was: int, now: int) -> str:
    if not now:
        text = _("{name} no longer loses {n}") if was < 0 else _("{name} no longer gains {n}")
    elif was * now <= 0:
        text = _("{name} now loses {n}") if now < 0 else _("{name} now gains {n}")
    elif now < 0:
        text = _("{name} loses {n} instead of {was}")
    else:
        text = _("{name} gains {n} instead of {was}")
    return text.format(name=name, n=points(unit, abs(now or was)), was=abs(was))
