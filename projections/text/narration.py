"""An outcome in words, and as the line that would type it."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from msgspec import Struct

from ledger.actions.fights import NextTurn
from ledger.dice.roll import Roll, faces_in
from ledger.games import game_named
from ledger.i18n import _
from ledger.model.entity import NOBODY, entry_that_added
from ledger.model.world import ChangeSet
from ledger.names import as_typed
from ledger.rules.action import Action, references
from ledger.rules.citations import RULES, Step
from ledger.rules.entry import Outcome
from ledger.rules.game import CAPPED
from ledger.rules.lookup import Ref, is_group
from ledger.rules.schema import assigned_key, command_words, fields_of, typed_fields
from ledger.rules.terms import points, shown, term
from ledger.visibility.public import SecretAction
from projections.fight import turn_in_words
from projections.text.formatting import FEW, capitalised, duration, in_short, said_once
from projections.text.labels import gauge_label
from projections.text.rolls import describe, faces, role_name
from projections.viewer import name_in


class _Value(Struct, gc=False):
    value: Any
    who: int  # whom its step is about
    cast: ChangeSet

    def __format__(self, style: str) -> str:
        if style == "name":
            return name_in(self.cast, self.value)
        if style == "points":
            return points(gauge_label(self.cast, self.who), self.value)
        if style in ("duration", "seconds"):
            return duration(self.value / 60 if style == "seconds" else self.value)
        if style == "title":
            return capitalised(term(self.value))
        return term(self.value) if style == "term" else shown("", self.value)


class _Values(Struct, gc=False):
    """The fields of a sentence, each ready for its style."""

    fields: Mapping[str, Any]
    cast: ChangeSet

    def __getitem__(self, key: str) -> _Value | str:
        fields = self.fields
        return _Value(fields[key], fields.get("who", NOBODY), self.cast) if key in fields else "?"


def sentence(step: Step, action: Action, cast: ChangeSet, session: int = 0) -> str:
    """Empty for a rule that has no arithmetic to show, or that this release does not know."""
    key, values = step
    if not (cited := RULES.get(key)) or not cited.says:
        return ""
    fields = {**vars(action), "session": session, "verb": action.verb(), **values}
    fields |= cited.derived(fields) if cited.derived else {}
    return _(cited.says).format_map(_Values(fields, cast))


def steps_told(outcome: Outcome) -> list[Step]:
    """A headline gives what was really restored, where the next step stops it at the maximum."""
    steps = [*outcome.steps]
    for place, ((key, values), (following, capped)) in enumerate(pairwise(outcome.steps)):
        if following == CAPPED.key and _is_headline(key):
            steps[place] = key, values | {"amount": capped["restored"]}
    return steps


def headline(outcome: Outcome, cast: ChangeSet, session: int) -> str:
    game_named(cast.world.game)  # loads its rules, which a common action such as `use` may cite
    if not outcome.steps:
        return _outline(outcome, cast)
    steps = _headlines(outcome)
    said = [text for step in steps if (text := sentence(step, outcome.action, cast, session))]
    if len(said) <= FEW:
        return _("; ").join(said) or term(outcome.action.verb())
    if not _fare_alike(outcome):
        return _outline(outcome, cast)
    return _("{first}, and likewise for {n} others").format(first=said[0], n=len(said) - 1)


def arithmetic(outcome: Outcome, cast: ChangeSet, session: int) -> list[str]:
    """The steps that its headline does not tell."""
    return said_once(
        (name_in(cast, int(values["who"])) if "who" in values else "", said)
        for key, values in outcome.steps
        if not _is_headline(key)
        if (said := sentence((key, values), outcome.action, cast, session))
    )


def _is_headline(key: str) -> bool:
    return key in RULES and RULES[key].headline


def _headlines(outcome: Outcome) -> list[Step]:
    return [step for step in steps_told(outcome) if _is_headline(step[0])]


def _fare_alike(outcome: Outcome) -> bool:
    anyone = dict.fromkeys(("who", "name", "part"), 0)
    first, *others = ((key, anyone | values | anyone) for key, values in _headlines(outcome))
    return all(each == first for each in others)


def crowd_lines(outcome: Outcome, cast: ChangeSet) -> list[str]:
    """If a crowd fares unevenly: any roll that they share, then a line for each with their own."""
    if (
        len(outcome.steps) <= FEW
        or len(steps := _headlines(outcome)) <= FEW
        or _fare_alike(outcome)
    ):
        return []
    thrown = defaultdict(list)
    for roll in outcome.made():
        thrown["".join(roll.role.partition(" #")[1:])].append(roll)
    lines, sizes = list[str](), Counter(values.get("part", "") for _key, values in steps)
    for key, values in steps:
        part, said = str(values.get("part", "")), sentence((key, values), outcome.action, cast)
        own = thrown.pop(f" #{values.get('who')}{part}", [])
        if part and sizes[part] == 1:
            lines.append(" ".join([said, *map(faces, own + thrown[part])]))
            continue
        lines += map(_in_full, thrown.pop(part, []))
        if len(own) == 1 and own[0].success is not None and "verdict" not in values:
            lines.append(f"{said} · {_in_full(own[0])}")
        else:
            lines.append(" ".join([said, *map(faces, own)]))
    return lines


def _in_full(roll: Roll) -> str:
    return f"{role_name(roll.role)} {describe(roll, itemised=False)}"


def _outline(outcome: Outcome, cast: ChangeSet) -> str:
    """Its kind, and who does it to whom."""
    action = outcome.action
    if isinstance(action, SecretAction):
        return _("Something happens in secret")
    if isinstance(action, NextTurn) and (turn := turn_in_words(cast.world)):
        return turn
    fields = sorted(references(type(action)), key=lambda field: field not in action.doers)
    sides = [*map(vars(action).get, fields)]
    acts_alone = isinstance(vars(action).get(action.actor), int)  # the cast is then its targets
    named = filter(None, [*sides, outcome.cast] if acts_alone else [outcome.cast, *sides])
    groups = [each if isinstance(each, list) else [each] for each in named if not is_group(each)]
    if added := [
        who
        for who, before in cast.before.items()
        if not before and entry_that_added(who) == outcome.entry
    ]:
        groups = [added]
    about = " → ".join(in_short([name_in(cast, who) for who in group], 4) for group in groups)
    if minutes := vars(action).get("minutes"):
        about = duration(minutes)
    kind = f"{capitalised(term(action.verb()))} {vars(action).get('label', '')}".strip()
    return _("{what}: {result}").format(what=kind, result=about) if about else kind


def with_names(outcome: Outcome, cast: ChangeSet) -> Action:
    """Its command, with the names that they bore for identities."""

    def name(who: Ref, _kind: object) -> Ref:
        return (
            who
            if isinstance(who, str)
            else entity.name
            if (entity := cast.former(who))
            else name_in(cast, who)
        )

    return outcome.command.identified(name).retyped()


def typed_words(outcome: Outcome, cast: ChangeSet) -> list[str]:
    """The words that would type it, with the faces of real dice."""
    order = {role: place for place, role in enumerate(outcome.action.roles())}
    made = {roll.role for roll in outcome.made()}
    rolls = [roll for roll in outcome.rolls if not roll.spare or roll.role in order.keys() - made]
    thrown = faces_in(sorted(rolls, key=lambda roll: order.get(roll.role, 0)))
    is_typed = all(face.origin.source == "physical" for face in thrown)
    return command_words(with_names(outcome, cast), [face.value for face in thrown if is_typed])


def dropped_words(former: Outcome, new: Outcome, cast: ChangeSet) -> list[str]:
    """The options and traits that an `amend` has left out."""
    fields, kept = fields_of(type(former.action)), typed_fields(with_names(new, cast))
    dropped = []
    for name, words in typed_fields(with_names(former, cast)).items():
        field = fields[name]
        if field.holds_assignments and former.action.kind == new.action.kind:
            keys = {*map(assigned_key, kept.get(name, ()))}
            dropped += [as_typed(each) for each in words if assigned_key(each) not in keys]
        elif not (
            field.is_argument
            or name in kept
            or (field.refers_to and vars(former.action)[name] in new.action.named())
        ):
            dropped.append(" ".join(map(as_typed, words)))
    return dropped
