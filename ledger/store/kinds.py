"""The closed tables of what an entry can hold. A stored name is looked up here, never imported."""

from functools import cache

from ledger import armour, being, character, world
from ledger.action import Action
from ledger.actions import COMMON
from ledger.actions.corrections import Amend, Insert, Redo, Undo
from ledger.actions.imports import Import, ImportedRoll
from ledger.actions.sessions import Init, Reseed
from ledger.games import GAMES, game_named

AnyEvent = (
    being.ConditionChanged
    | being.PendingChanged
    | being.Marked
    | being.Masked
    | being.Relisted
    | being.Removed
    | character.CharacterEntered
    | character.CharacterWounded
    | character.CharacterHealed
    | character.BloodSacrificed
    | character.LifeRuled
    | character.MaxLifeChanged
    | character.ExperienceChanged
    | character.TraitsSet
    | character.PenaltyChanged
    | character.CharacterDressed
    | armour.ArmourEntered
    | armour.ArmourDamaged
    | armour.ArmourRepaired
    | armour.ArmourAltered
    | armour.ArmourMoved
    | world.CampaignStarted
    | world.TimePassed
    | world.SettingsChanged
)
_OF_EVERY_GAME: tuple[type[Action], ...] = (
    *COMMON,
    Init,
    Reseed,
    Undo,
    Redo,
    Amend,
    Insert,
    Import,
    ImportedRoll,
)


@cache
def action_of_kind(kind: str) -> type[Action]:
    game = kind.rpartition(".")[0]
    for action in game_named(game).actions if game in GAMES else _OF_EVERY_GAME:
        if action.kind == kind:
            return action
    raise ValueError(f"unknown kind {kind[:40]!r}")
