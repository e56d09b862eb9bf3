"""Macros: an action saved on a sheet, without its actor and its targets."""

from collections.abc import Callable, Mapping, Sequence
from itertools import takewhile
from typing import Annotated, Any, Self

from pydantic import Field

from ledger.actions.effects import checked_label
from ledger.actions.life import FULL, distinct
from ledger.errors import Objection, Refused
from ledger.i18n import N_, _
from ledger.model.armour import Armour
from ledger.model.character import Character, Macro, MacroSaved
from ledger.model.entity import Entity
from ledger.model.fight import Fight
from ledger.names import name_key, trait_key
from ledger.rules.action import Action, CharacterRef, Entities, Label, MaybeCharacter, Syntax, Text
from ledger.rules.citations import rule
from ledger.rules.context import Context
from ledger.rules.decision import perform
from ledger.rules.game import is_dead
from ledger.rules.lookup import (
    Ref,
    UnknownName,
    UnknownTrait,
    as_stored,
    identify,
    key_among,
    lacking,
    stored_identity,
)
from ledger.rules.pools import pool_key, read_cost
from ledger.rules.schema import build, fields_of, read_fields

MAX_MACROS = 100
VERBS = ("attack", "hit", "heal", "effect", "check", "save", "roll")
_ON_THE_ACTOR = ("heal", "effect")  # when they are used with no target
NAMING_OPTIONS = ("--vs", "--until-start", "--until-end")
_THE_ENTRYS_OWN = ("note", "secret", "force")

SAVED = rule("macro-saved", N_("{name:name} has a macro: {label}"), headline=True)
USED = rule(
    "macro-used",
    N_("{by:name} uses {label}"),
    default=N_(
        "A macro acts for whoever's turn it is, unless --by is given. An attack is made on each "
        "target in turn."
    ),
)
MacroLabel = Annotated[Label, Syntax(N_("MACRO"))]
_Words = Annotated[list[Text], Field(max_length=100)]


def saved_fields(
    verbs: Mapping[str, type[Action]], words: Sequence[str], more: Sequence[str] = ()
) -> tuple[type[Action], dict[str, Any]]:
    """The action of a macro, and its values. `more` options are added to them, or replace them."""
    possible = [verb for verb in VERBS if verb in verbs]
    if not words or words[0] not in possible:
        text, hint = _("A macro cannot be “{name}”."), _("Choose from: {choices}.")
        raise Refused(text, hint, name="".join(words[:1])[:40], choices=", ".join(possible))
    model = verbs[words[0]]
    without = (model.actor, model.aim, *_THE_ENTRYS_OWN)
    # An argument given again by its name, as `amend N amount=3` leaves it, replaces the first.
    by_name = {fields_of(model)[name].option for name in model.arguments}
    own = [*takewhile(lambda word: word not in by_name, words)]
    values, more = read_fields(model, own[1:], without), [*words[len(own) :], *more]
    for word in more[:1]:
        if not word.startswith("--"):
            raise Refused(_("“{text}” is one word too many."), text=word[:40])
    for name, value in read_fields(
        model, more, (*without, *values.keys() & _loose(model, more))
    ).items():
        is_added = isinstance(value, list) and name not in model.arguments
        values[name] = values.get(name, []) + value if is_added else value
    return model, values


def _loose(model: type[Action], more: Sequence[str]) -> set[str]:
    """The arguments that further options do not name, and that no stray word may then replace."""
    named = {word.partition("=")[0] for word in more}
    return {name for name in model.arguments if fields_of(model)[name].option not in named}


def _identified(words: Sequence[str], find: Callable[[Ref, type[Entity]], Ref]) -> list[str]:
    """The words of a macro, with what `find` gives for each name or identity in its options."""

    def found(text: str) -> str:
        return as_stored(find(stored_identity(text), Character))

    def replaced(previous: str, word: str) -> str:
        option, _equals, text = word.partition("=")
        if option in NAMING_OPTIONS and text:
            return f"{option}={found(text)}"
        return found(word) if previous in NAMING_OPTIONS else word

    return [*map(replaced, ["", *words], words)]


def named_words(macro: Macro, name_of: Callable[[int], str]) -> tuple[str, ...]:
    """Its words as they would be typed."""

    def name(who: Ref, _kind: object) -> str:
        return name_of(who) if isinstance(who, int) else who

    return tuple(_identified(macro.words, name))


def _aimed(
    model: type[Action], values: dict[str, Any], actor: int, targets: list[int]
) -> list[Action]:
    """One action on all the targets, or one on each."""
    fields = fields_of(model)
    values = values | {model.actor: [actor] if fields[model.actor].is_list else actor}
    if not model.aim:
        return [build(model, values)]
    aims = [targets] if fields[model.aim].is_list else targets
    return [build(model, values | {model.aim: aim}) for aim in aims]


def _resolved(context: Context, action: Action) -> Action:
    """A macro that came from another campaign holds names, which are read when it is used."""

    def find(name: Ref, kind: type[Entity]) -> Ref:
        who = stored_identity(name) if isinstance(name, str) else name
        return who if isinstance(who, int) else identify(who, kind, context.world)

    return action.identified(find)


class SaveMacro(Action):
    kind = "macro"
    backstage = True
    summary = N_("Save an action on a sheet, without its actor and its targets.")
    example = "macro Ana axe hit 1d8+@might"
    arguments = ("name", "label", "command")
    each = ("name",)

    name: CharacterRef
    label: MacroLabel
    command: Annotated[_Words, Field(min_length=1), Syntax(N_("ACTION"), rest=True)]

    def identified(self, find: Callable[[Ref, type[Entity]], Ref]) -> Self:
        command = _identified(self.command, find)
        return super().identified(find).model_copy(update={"command": command})

    def decide(self, context: Context) -> None:
        owner, key = context.character(self.name), trait_key(checked_label(self.label))
        if len(owner.macros.keys() | {key}) > MAX_MACROS:
            raise Refused(_("A sheet holds at most {limit} macros."), limit=MAX_MACROS)
        (action,) = _aimed(*saved_fields(context.game.verbs, self.command), owner.id, [owner.id])
        self.try_out(context, action, owner)
        for who in _resolved(context, action).named():
            context.character(who)  # a correction must know that the macro needs them
        context.step(SAVED)
        context.emit(MacroSaved(owner.id, key, Macro(self.label.strip(), tuple(self.command))))

    def try_out(self, context: Context, action: Action, owner: Character) -> None:
        """What the sheet lacks may yet be added, so the GM can overrule that."""
        action.check()
        texts = [
            vars(action)[each.name] for each in fields_of(type(action)).values() if each.is_dice
        ]
        variables = [
            name
            for text in texts
            if text and name_key(text) not in FULL
            for name in context.parse(text).variables
        ]
        costs = [*map(read_cost, action.costs())]
        try:
            context.score(
                owner,
                *action.traits_read(),
                *(each for each in variables if each not in action.values),
            )
            for pool, _amount in costs:
                pool_key(owner, pool)
        except (UnknownTrait, UnknownName) as lack:
            context.object(Objection(lack.text, _("Give them that first, or add --force.")))


class UseMacro(Action):
    kind = "use"
    summary = N_("Do what a macro says, as whoever's turn it is. Further options change it.")
    example = "use axe Orc"
    arguments = ("label", "targets")
    actor = "by"
    each = ("by",)

    label: MacroLabel
    targets: Entities = Field(default=[])
    by: MaybeCharacter = Field(
        default=None, description=N_("Who does it, if it is not their turn.")
    )
    options: Annotated[_Words, Syntax(N_("OPTION"), rest=True)] = Field(default=[])

    def identified(self, find: Callable[[Ref, type[Entity]], Ref]) -> Self:
        options = _identified(self.options, find)
        return super().identified(find).model_copy(update={"options": options})

    def among(self, members: list[Character | Armour]) -> list[Character | Armour]:
        return [each for each in members if isinstance(each, Character) and not is_dead(each)]

    def decide(self, context: Context) -> None:
        actor = self.by or (context.table.fight or Fight()).turn
        if actor is None:
            raise Refused(_("It is nobody's turn."), _("Add --by NAME."))
        owner = context.character(actor)
        if not (key := key_among(self.label, owner.macros)):
            raise lacking(_("{name} has no macro “{what}”."), owner, self.label, owner.macros)
        model, values = saved_fields(context.game.verbs, owner.macros[key].words, self.options)
        if model.verb() != "save":
            context.actor(actor)
        context.cast.append(owner.id)
        context.step(USED, by=owner.id, label=owner.macros[key].name)
        actions = [
            _resolved(context, each)
            for each in _aimed(model, values, owner.id, self.aims(context, model, owner))
        ]
        labels = [f" #{vars(each)[model.aim]}." for each in actions] if len(actions) > 1 else [""]
        perform(context, dict(zip(labels, actions, strict=True)))

    def aims(self, context: Context, model: type[Action], owner: Character) -> list[int]:
        targets = [each.id for each in distinct(context, self.targets)]
        if not targets and model.verb() in _ON_THE_ACTOR:
            return [owner.id]
        if bool(targets) != bool(model.aim):
            text = _("{label} takes no target.") if targets else _("{label} needs a target.")
            raise Refused(text, label=self.label)
        return targets
