"""Rest and hospital."""

from collections.abc import Container

from pydantic import Field

from ledger.action import Characters
from ledger.actions import table
from ledger.actions.checks import Skilled, wounded
from ledger.actions.life import DEAD, distinct
from ledger.character import Character, CharacterHealed
from ledger.errors import Refused
from ledger.games.excidium import wounds
from ledger.games.excidium.care import human
from ledger.games.excidium.checks import check
from ledger.games.excidium.sheets import is_android
from ledger.language import N_, _
from ledger.rules import rule
from ledger.turn import Turn
from ledger.typed import DAY

MAX_HOSPITAL_CHECKS = 1000
RECOVERED = rule(
    "excidium.recovered",
    N_("{who:name} regains {amount} by rest, at {rate} a day"),
    book=N_("A human regains Constitution ÷ 4, rounded up, for each day of rest."),
    default=N_(
        "Hours of rest add up, and damage restarts the count. "
        "Someone unconscious or in a coma rests whenever time passes, until they wake."
    ),
)
HOSPITAL = rule(
    "excidium.hospital",
    N_("{who:name} regains {amount} in hospital"),
    book=N_("Each day in a well-equipped centre restores the margin of a MedTech check."),
    default=N_(
        "A stay is in whole days and replaces that patient's rest. A failed day restores "
        "nothing. The doctor's penalty is the one at admission."
    ),
)


def let_time_pass(
    turn: Turn, minutes: int, resting: Container[object] = (), admitted: Container[object] = ()
) -> None:
    for each in turn.world.in_play():
        hurt = isinstance(each, Character) and each.life < each.max_life
        if hurt and each.id not in admitted and each.condition not in DEAD:
            _recover(turn, turn.character(each.id), minutes, each.id in resting)


def _recover(turn: Turn, character: Character, minutes: int, resting: bool) -> None:
    rate = -(-character.traits.get("constitution", 0) // 4)
    asleep = character.condition in ("unconscious", "coma")
    if is_android(character) or rate <= 0 or not (resting or asleep):
        return
    days, left = divmod(character.marks.get("rest_minutes", 0) + minutes, DAY)
    if not resting and days >= (to_wake := max(1, -character.life // rate + 1)):
        days, left = to_wake, 0
    turn.mark(character, rest_minutes=left)
    if amount := min(days * rate, character.max_life - character.life):
        turn.step(RECOVERED, who=character.id, amount=amount, rate=rate)
        turn.emit(CharacterHealed(who=character.id, amount=amount))
        wounds.settle(turn, character)


def _beds(turn: Turn, patients: list[Character]) -> list[str]:
    """Whose dice each patient takes in a correction: their own, or those of one they replace."""
    own = [str(patient.id) for patient in patients]
    known = [roll.role.partition("#")[2] for roll in turn.cup.kept if "#" in roll.role]
    vacant = (bed for bed in dict.fromkeys(known) if bed not in own)
    return [bed if bed in known else next(vacant, bed) for bed in own]


class Rest(Skilled, table.Rest):
    kind = "excidium.rest"
    example = "rest 2d --hospital Ana --by Doc"

    hospital: Characters = Field(
        default_factory=list, description=N_("A patient of the doctor; repeat it for each.")
    )

    def decide(self, turn: Turn) -> None:
        turn.step(table.RESTED)
        if self.hospital:
            self.admit(turn)
        elif self.by is not None or self.score is not None:
            raise Refused(_("The doctor has no patient."), _("Add --hospital NAME."))
        turn.move_clock(self.minutes)
        let_time_pass(turn, self.minutes, self.names or turn.world.at_hand, self.hospital)

    def admit(self, turn: Turn) -> None:
        patients = [human(turn, turn.character(each.id)) for each in distinct(turn, self.hospital)]
        days, odd = divmod(self.minutes, DAY)
        if odd or days * len(patients) > MAX_HOSPITAL_CHECKS:
            hint = _("Give 1d, 2d and so on, for up to {limit} checks in all.")
            raise Refused(_("A hospital stay is in whole days."), hint, limit=MAX_HOSPITAL_CHECKS)
        doctor, modifiers = self.worker(turn, "medtech")
        modifiers |= wounded(doctor)
        for bed, patient in zip(_beds(turn, patients), patients, strict=True):
            roles = [f"hospital {day} #{bed}" for day in range(1, days + 1)]
            rolls = [check(turn, role, doctor, modifiers) for role in roles]
            amount = sum(roll.margin or 0 for roll in rolls if roll.success)
            turn.step(HOSPITAL, who=patient.id, amount=amount)
            if amount:
                turn.game.heal(turn, patient, amount)
