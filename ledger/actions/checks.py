"""What every game's checks share."""

from pydantic import Field

from ledger.action import Action, MaybeCharacter, MaybeNumber, Natural
from ledger.character import Character
from ledger.dice.roll import Roll
from ledger.errors import Refused
from ledger.language import N_, _
from ledger.turn import Turn


def adjustments(bonus: int, malus: int) -> dict[str, int]:
    adjusted = {"(bonus)": bonus} if bonus else {}
    if malus:
        adjusted["(malus)"] = -malus
    return adjusted


def wounded(character: Character | None) -> dict[str, int]:
    return {"(wounds)": character.penalty} if character and character.penalty else {}


def verdict(roll: Roll) -> str:
    return "success" if roll.success else "failure"


class Checked(Action):
    bonus: Natural = Field(default=0, description=N_("Makes the check easier by this much."))
    malus: Natural = Field(default=0, description=N_("Makes the check harder by this much."))


class Skilled(Checked):
    """Work done by a character, or by someone with no sheet whose score the GM gives."""

    by: MaybeCharacter = Field(default=None, description=N_("Who does the work."))
    score: MaybeNumber = Field(
        default=None, description=N_("A score to use in place of a sheet's.")
    )

    def worker(self, turn: Turn, *traits: str) -> tuple[Character | None, dict[str, int]]:
        """Who works, and what adds to their check."""
        worker = None if self.by is None else turn.actor(self.by)
        if self.score is not None:
            scores = {"(score)": self.score}
        elif worker:
            scores = turn.score(worker, *traits)
        elif traits:
            raise Refused(_("Nobody is named to do this."), _("Add --by NAME, or --score N."))
        else:
            scores = {}
        return worker, scores | adjustments(self.bonus, self.malus)
