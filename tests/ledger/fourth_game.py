"""A whole game: characters can be stressed, and a stressed one takes more from each hit."""

from ledger.action import Action, Amount, CharacterRef
from ledger.actions import COMMON
from ledger.game import Game
from ledger.rules import rule

STRESSED = rule(
    "dread.stressed",
    "{name:name} is at {stress} stress",
    headline=True,
    book="Stress adds to every wound.",
)


class Stress(Action):
    kind = "dread.stress"
    summary = "Frighten someone."
    example = "stress Ana 1d4"
    arguments = ("name", "amount")

    name: CharacterRef
    amount: Amount

    def decide(self, turn):
        victim = turn.character(self.name)
        stress = victim.marks.get("stress", 0) + turn.amount("stress", self.amount, victim)
        turn.step(STRESSED, stress=stress)
        turn.mark(victim, stress=stress)


class Dread(Game):
    title = "Dread"
    actions = (*COMMON, Stress)

    def wound(self, turn, character, amount):
        super().wound(turn, character, amount + character.marks.get("stress", 0))


GAME = Dread()
