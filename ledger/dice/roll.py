"""A roll as an entry keeps it."""

from typing import Literal

from msgspec import Struct, field

Source = Literal["ledger", "physical", "imported", "stand-in"]


class Roll(Struct, omit_defaults=True, gc=False):
    role: str  # what it was for; a correction keeps faces by role
    source: Source
    sides: list[int]
    dice: list[int]
    expression: str = ""
    total: int | None = None
    dropped: list[int] = field(default_factory=list)  # indexes in `dice`
    by: int | None = None
    modifiers: dict[str, int] = field(default_factory=dict)  # by trait, or bonus, malus, penalty
    stream: str = ""  # with `counter`, which of the ledger's draws gave the first face
    counter: int = 0
    correction: int | None = None  # the `amend` that brought these faces
    spare: bool = False  # not needed, and kept in case a correction needs it
    target: int | None = None
    under: bool = False  # the total must be under the target, not reach it
    margin: int | None = None
    success: bool | None = None

    def counted(self, expression: str, total: int | None, dropped: list[int]) -> "Roll":
        """The same dice, from the same source, under this expression and with no judgement."""
        return Roll(
            self.role,
            self.source,
            self.sides,
            self.dice,
            expression,
            total,
            dropped,
            stream=self.stream,
            counter=self.counter,
            correction=self.correction,
        )

    def faces_only(self, *, spare: bool = False) -> "Roll":
        twin = self.counted("", None, [])
        twin.spare = spare
        return twin
