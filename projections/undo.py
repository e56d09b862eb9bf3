"""What stands, what `undo` and `redo` would do next, and what each correction changed."""

from collections.abc import Iterator
from typing import NamedTuple

from ledger.actions.imports import ImportedRoll
from ledger.corrections.effects import differences, importance
from ledger.corrections.story import Story
from ledger.corrections.targets import next_redo, next_undo
from ledger.entry import Entry, Outcome
from ledger.language import N_, _
from ledger.store.codec import read_outcome
from ledger.store.indexes import Revision
from ledger.terms import term
from ledger.world import Edit
from projections.rolls import role_name
from projections.viewer import Viewer
from projections.wording import duration

_BEFALLS = {
    "dead": (N_("{name} now dies"), N_("{name} no longer dies")),
    "destroyed": (N_("{name} is now destroyed"), N_("{name} is no longer destroyed")),
    "broken": (N_("{name} now breaks"), N_("{name} no longer breaks")),
    "down": (N_("{name} now falls"), N_("{name} no longer falls")),
    "unconscious": (N_("{name} now faints"), N_("{name} no longer faints")),
    "coma": (N_("{name} now falls into a coma"), N_("{name} no longer falls into a coma")),
}


class Next(NamedTuple):
    undo: int | None
    redo: int | None


class Fate(NamedTuple):
    """What corrections have made of an entry. Each field is a correction's number."""

    undone_by: int | None = None
    amended_by: int | None = None
    revised_by: int | None = None  # its command stands, but came out otherwise


class Consequence(NamedTuple):
    entry: int
    text: str


def what_next(story: Story) -> Next:
    return Next(next_undo(story), next_redo(story))


def fate_of(story: Story, played: Outcome, revisions: list[Revision]) -> Fate:
    if revisions and revisions[-1].undone:
        return Fate(undone_by=revisions[-1].correction)
    if isinstance(played.action, ImportedRoll):
        return Fate(undone_by=story.import_undone_by(played.action.batch))
    if not revisions:
        return Fate()
    latest = read_outcome(revisions[-1].lines)
    if latest.amendment:
        return Fate(amended_by=latest.amendment)
    changed = latest.action.kind == played.action.kind and importance(played, latest)
    return Fate(revised_by=revisions[-1].correction if changed and played.steps else None)


def count_consequences(correction: Entry) -> int:
    return int(correction.outcome.steps[0][1]["consequences"])


def consequences(
    viewer: Viewer, correction: Entry, edit: Edit, most: int | None = None
) -> Iterator[Consequence]:
    """The later entries whose outcome a correction changed; the `most` decisive, if given."""
    count = count_consequences(correction)
    before = Story(viewer.campaign.store, correction.number - 1)
    revised = map(read_outcome, correction.revisions[1 : 1 + min(count, most or count)])
    for new in sorted(revised, key=lambda outcome: outcome.entry):
        old = before.version(new.entry)
        if viewer.reads(old, edit) and viewer.reads(new, edit):
            yield Consequence(new.entry, _difference(viewer, old, new, edit))


def _difference(viewer: Viewer, old: Outcome, new: Outcome, edit: Edit) -> str:
    kind = term(new.action.verb())
    if old.undone != new.undone:
        text = _("{kind} taken back too") if new.undone else _("{kind} brought back too")
        return text.format(kind=kind)
    parts = [_("kept as the GM's ruling")] if new.action.force != old.action.force else []
    for (who, field), (was, now) in differences(old, new).items():
        name = viewer.name(edit.find(who)) if who else ""
        parts += _one_difference(name, field, was, now)
    return "; ".join(parts) or _("its outcome changes")


def _one_difference(name: str, field: str, was: object, now: object) -> list[str]:
    if {was, now} & {"success", "failure"}:
        texts = {"success": _("the {role} now succeeds"), "failure": _("the {role} now fails")}
        return [
            texts.get(str(now), _("the {role} is no longer made")).format(role=role_name(field))
        ]
    if field == "condition":
        if now in _BEFALLS:
            return [_(_BEFALLS[str(now)][0]).format(name=name)]
        return [_(_BEFALLS[str(was)][1]).format(name=name)] if was in _BEFALLS else []
    if field == "pending":
        return []
    if field == "penalty":
        if was and now:
            return [_("{name} is at {now}, not {was}").format(name=name, now=now, was=was)]
        text = (
            _("{name}'s penalty now becomes {n}")
            if now
            else _("{name}'s penalty no longer becomes {n}")
        )
        return [text.format(name=name, n=now or was)]
    sides = [_amount(field, value) for value in (was, now)]
    what = f"{name} {term(field)}".strip() if name or field == "clock" else _("total")
    return [_("{what} {now} instead of {was}").format(what=what, was=sides[0], now=sides[1])]


def _amount(field: str, value: object) -> str:
    if isinstance(value, int):
        return f"+{duration(value)}" if field == "clock" else f"{value:+d}"
    return _("unchanged") if value is None else term(str(value))


def fate_in_words(fate: Fate) -> str:
    texts = (_("undone by #{entry}"), _("amended by #{entry}"), _("changed by #{entry}"))
    return next((text.format(entry=by) for text, by in zip(texts, fate, strict=True) if by), "")
