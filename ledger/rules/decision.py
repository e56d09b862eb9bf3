"""Deciding an action: state and dice in, events or a refusal out. No clock, no storage."""

from collections.abc import Mapping
from itertools import chain, product
from math import prod

from ledger.dice.sources import FaceSource
from ledger.errors import Objection, Refused
from ledger.i18n import _
from ledger.model.character import Character
from ledger.model.entity import Entity
from ledger.model.world import ChangeSet, World
from ledger.names import name_key
from ledger.rules.action import Action, references
from ledger.rules.context import CannotAct, Context
from ledger.rules.entry import Outcome
from ledger.rules.game import Game
from ledger.rules.lookup import Ref, identify, is_group, members
from ledger.rules.pools import pay, read_cost
from ledger.versions import RULES_REVISION

MAX_PARTS = 2000


class Retired(Objection):
    pass


def prepared(action: Action, *worlds: World) -> Action:
    """With identities for names, each read in the first world that knows it. Groups stay."""

    def find(name: Ref, kind: type[Entity]) -> Ref:
        is_name = not is_group(name) or name_key(str(name)) in worlds[0].names
        return identify(name, kind, *worlds) if is_name else name

    return action.identified(find)


def decide(
    game: Game, world: World, action: Action, faces: FaceSource, entry: int, force: bool = False
) -> tuple[Outcome, ChangeSet]:
    """Applies the events to `world`; the change set can revert them. A refusal changes nothing."""
    change_set = ChangeSet(world)
    context = Context(game, change_set, faces, entry, force or action.force)
    try:
        action, groups = _with_members(action, context)
        if parts := _parts(action, context):
            perform(context, parts)
        else:
            _do(action, context)
        rolls = faces.finish()
    except BaseException:
        change_set.revert()
        raise
    outcome = Outcome(entry, action, RULES_REVISION, rolls, context.steps, context.events)
    outcome.reads, outcome.groups = context.reads(), groups
    if context.cast:
        outcome.cast = [who for who in dict.fromkeys(context.cast) if who not in action.named()]
    return outcome, change_set


def perform(context: Context, parts: Mapping[str, Action]) -> None:
    """Decide several actions in one entry. Each has a label of its own, unless it is alone."""
    context.reserve((), filter(None, parts))
    for place, (label, action) in enumerate(parts.items(), 1):
        with context.part(label, vars(action), is_last=place == len(parts)):
            context.cast += action.named()
            try:
                _do(action, context)
            except Refused as refusal:
                if label:  # say which part it was
                    names = (context.entity(who).name for who in action.named()[:2])
                    refusal.text = f"({', '.join(names)}) {refusal.text}"
                raise


def _do(action: Action, context: Context) -> None:
    action.check()
    for entity in map(context.entity, action.named()):
        if entity.retired and not action.reaches_retired:
            refuse_retired(context, entity)
    if roles := action.roles():
        context.reserve(roles)
    for cost in action.costs():
        if (actor := vars(action)[action.actor]) is None:
            raise Refused(_("Nobody is named to pay."), _("Add --by NAME."))
        for payer in actor if isinstance(actor, list) else [actor]:
            pay(context, context.character(payer), *read_cost(cost))
    action.decide(context)


def refuse_retired(context: Context, entity: Entity) -> None:
    hint = _("Add --force, or bring them back: campaign ruling {name:typed} back retired=false")
    context.object(Retired(_("{name} has left play."), hint, name=entity.name))


def _parts(action: Action, context: Context) -> dict[str, Action]:
    """The action once for each member, if a group stands in the place of one name."""
    choices = {}
    for field in action.each:
        if isinstance(group := vars(action)[field], str):
            found = members(group, Character, context.world)
            # Only its own --force adds those who cannot act: a correction has no dice for them.
            if field == action.actor and not action.force:
                found = _able(context, group, found)
            choices[field] = found
    if prod(map(len, choices.values())) > MAX_PARTS:
        raise Refused(
            _("One entry holds at most {limit} actions."), _("Split it."), limit=MAX_PARTS
        )
    return {
        "".join(f" #{who}" for who in chosen) + ".": action.model_copy(
            update=dict(zip(choices, chosen, strict=True))
        )
        for chosen in (product(*choices.values()) if choices else ())
    }


def _able(context: Context, group: str, everyone: list[int]) -> list[int]:
    able = [who for who in everyone if not context.game.hindrance(context.character(who))]
    if not able:
        text, hint = _("Nobody in {group} can act."), _("Add --force to let them.")
        context.object(CannotAct(text, hint, group=group))
    return able or everyone


def _with_members(action: Action, context: Context) -> tuple[Action, dict[str, list[Ref]]]:
    """The action with their members for the groups in its lists, and those lists as typed."""
    groups, found = {}, {}
    for field, kind in references(type(action)).items():
        names = vars(action)[field]
        if isinstance(names, str) and field not in action.each:
            raise Refused(_("“{name}” names several, and this takes one."), name=names[:100])
        if isinstance(names, list) and any(map(is_group, names)):
            crowds = (reached(context, action, each, kind) for each in names)
            groups[field], found[field] = names, [*chain.from_iterable(crowds)]
    return action.model_copy(update=found) if found else action, groups


def reached(context: Context, action: Action, name: Ref, kind: type[Entity]) -> list[int]:
    """One identity, or those of a group whom the action reaches."""
    if isinstance(name, int):
        return [name]
    everyone = [context.world[who] for who in members(name, kind, context.world)]
    return [each.id for each in action.among(everyone) or everyone]
