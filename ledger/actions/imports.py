"""Rolls that another tool logged: one entry each, then one that closes the import."""

from ledger.action import Action
from ledger.language import N_
from ledger.rules import rule
from ledger.turn import Turn

LOGGED = rule("logged", N_("{expression} gives {total}"), headline=True)
LOGGED_BY = rule("logged-by", N_("{speaker} rolls {expression}: {total}"), headline=True)
MISMATCH = rule("mismatch", N_("The logged total does not follow from the faces"))
IMPORTED = rule("imported", N_("Rolls imported from {source}: {count}"), headline=True)


class ImportedRoll(Action):
    kind = "imported-roll"
    public = ("note", "speaker", "time", "mismatch")

    key: str
    batch: int  # the entry that closes its import; undoing that one undoes this one
    expression: str
    speaker: str = ""
    time: str = ""
    mismatch: bool = False

    def decide(self, turn: Turn) -> None:
        roll = turn.cup.kept[0]
        turn.cup.rolls.append(roll)
        total = "?" if roll.total is None else roll.total
        turn.step(LOGGED_BY if self.speaker else LOGGED, total=total)
        if self.mismatch:
            turn.step(MISMATCH)


class Import(Action):
    kind = "import"
    public = ("count",)

    source: str
    count: int

    def decide(self, turn: Turn) -> None:
        turn.step(IMPORTED)
