"""Deciding an action: state and dice in, events or a refusal out. No clock, no storage."""

from typing import cast

from ledger.action import Action
from ledger.actions.ruling import Ruling
from ledger.actions.sessions import Init
from ledger.being import Being
from ledger.dice.cup import Cup
from ledger.edit import Edit
from ledger.entry import Outcome
from ledger.errors import Objection, Refused
from ledger.games import game_named
from ledger.language import _
from ledger.masks import update_masks
from ledger.turn import Turn
from ledger.world import World


class NotThere(Refused):
    pass


class Retired(Objection):
    pass


def decide(
    world: World, action: Action, cup: Cup, entry: int, force: bool = False
) -> tuple[Outcome, Edit]:
    """The events are applied to `world`, and the edit can revert them. A refusal leaves it be."""
    game = game_named(world.game or cast(Init, action).game)
    turn = Turn(world, game, cup, entry, action.kind, force or action.force, Edit(world))
    named = action.named()
    try:
        for who in named:
            if not (being := world.get(who)) or being.retired:
                _refuse_absent(turn, action, being)
        action.decide(turn)
        update_masks(turn, named, action.secret)
        rolls = cup.finish()
    except BaseException:
        turn.edit.revert()
        raise
    return Outcome(entry, action, game.revision, rolls, turn.steps, turn.events), turn.edit


def _refuse_absent(turn: Turn, action: Action, being: Being | None) -> None:
    if not being:
        raise NotThere(_("It names someone who is not in the campaign at that point."))
    if not isinstance(action, Ruling):
        hint = _("Add --force, or bring them back: campaign ruling {name:typed} back retired=false")
        turn.object(Retired(_("{name} has left play."), hint, name=being.name))
