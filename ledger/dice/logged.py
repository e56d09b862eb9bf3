"""A roll as another tool logged it."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class LoggedRoll:
    key: str  # the same for this roll in any copy of the log, so that it is imported once
    expression: str  # as logged; it need not be notation that we can read
    sides: list[int]
    dice: list[int]
    total: int | None = None
    dropped: list[int] = field(default_factory=list)  # indexes in `dice`
    mismatch: bool = False  # the total does not follow from the faces
    speaker: str = ""
    time: str = ""  # ISO 8601, with an offset only if the log gives one
    session: str = ""  # rolls that follow each other with the same value share a session
    label: str = ""
    secret: bool = False
