"""Turn order."""

from collections.abc import Callable
from typing import Annotated, Self

from pydantic import Field

from ledger.actions.effects import count_round, deal_damage, end_turn, stop_counting
from ledger.actions.life import distinct
from ledger.errors import Refused
from ledger.i18n import N_, _
from ledger.model.armour import Armour
from ledger.model.character import Character
from ledger.model.entity import NOBODY, Entity, Relisted
from ledger.model.fight import Fight, Seat
from ledger.model.table import FightEnded, FightStarted, Seated, TurnStarted, Unseated
from ledger.rules import parsing
from ledger.rules.action import Action, Characters, Syntax, Text
from ledger.rules.citations import rule
from ledger.rules.context import Context
from ledger.rules.decision import reached, refuse_retired
from ledger.rules.game import is_dead
from ledger.rules.lookup import Ref, as_stored, stored_identity
from ledger.rules.pools import refill
from ledger.rules.settings import INITIATIVE, ROUND_SECONDS
from ledger.rules.terms import CONDITIONS

MAX_SEATS = 200

STARTED = rule("fight-started", N_("A fight starts"), headline=True)
REORDERED = rule("fight-joined", N_("The order changes"), headline=True)
SEATED = rule(
    "seated",
    N_("{who:name} has initiative {initiative}"),
    default=N_(
        "The highest initiative goes first, and ties go in the order of joining. Joining never "
        "moves the present turn."
    ),
    setting=INITIATIVE.key,
)
LEFT = rule("fight-left", N_("{who:name} leaves the fight"), headline=True)
TURN = rule(
    "turn",
    N_("Round {round}: {who:name}'s turn"),
    headline=True,
    default=N_(
        "A turn starts with its owner's damage from effects. The effects that count on it then "
        "run out, and its owner's pools refill."
    ),
)
PASSED_OVER = rule(
    "passed-over",
    default=N_(
        "The turn passes over the dead, those who left, and fallen NPCs. It still starts and ends "
        "for the effects that count on it."
    ),
)
NEW_ROUND = rule(
    "new-round",
    default=N_("Each round after the first moves the clock by round_seconds."),
    setting=ROUND_SECONDS.key,
)
ENDED = rule(
    "fight-ended",
    N_("The fight ends, in round {round}"),
    headline=True,
    default=N_(
        "Outside a fight, rounds still to run last round_seconds each. Where that is 0, they end "
        "with the fight."
    ),
    setting=ROUND_SECONDS.key,
)
Seats = Annotated[list[Text], Field(max_length=MAX_SEATS), Syntax(N_("NAME[=N]"))]


class NoFight(Refused):
    def __init__(self) -> None:
        super().__init__(_("There is no fight."), _("Start one: campaign fight start party"))


def fight_of(context: Context) -> Fight:
    if not (fight := context.table.fight):
        raise NoFight
    return fight


def next_to_play(fight: Fight, find: Callable[[int], Entity]) -> Seat | None:
    return next((seat for seat in (*fight.coming(), *fight.seats) if _plays(seat, find)), None)


def _plays(seat: Seat, find: Callable[[int], Entity]) -> bool:
    """A fallen player character still gets a turn."""
    if seat.left or (fighter := find(seat.who)).retired:
        return False
    return not is_dead(fighter) and (CONDITIONS[fighter.condition].can_act or not fighter.npc)


def leave_fight(context: Context, who: int) -> None:
    if (fight := context.table.fight) and (seat := fight.seat_of(who)) and not seat.left:
        context.emit(Unseated(NOBODY, who))


def set_retired(context: Context, entity: Character | Armour, *, retired: bool) -> None:
    """Take someone out of play, or bring them back. No round is counted for the retired."""
    context.emit(Relisted(who=entity.id, retired=retired))
    context.game.retirement_changed(context, entity)
    if retired:
        leave_fight(context, entity.id)
        if isinstance(entity, Character):
            stop_counting(context, [(entity.id, each) for each in entity.effects.values()])


class _Seating(Action):
    """Seating someone hidden does not show them, so they are not among those whom it names."""

    arguments = ("seats",)
    outlined = True

    seats: Seats = Field(default=[])

    def identified(self, find: Callable[[Ref, type[Entity]], Ref]) -> Self:
        seats = {}  # someone named again keeps their place, with the later initiative
        for name, equals, initiative in (each.partition("=") for each in self.seats):
            found = find(stored_identity(name), Character)
            seats[found] = f"{as_stored(found)}{equals}{initiative}"
        return self.model_copy(update={"seats": [*seats.values()]})

    def seat(self, context: Context) -> None:
        dice, chosen = str(context.setting(INITIATIVE)), dict[int, int | None]()
        for name, equals, initiative in (each.partition("=") for each in self.seats):
            for who in reached(context, self, stored_identity(name), Character):
                chosen[who] = parsing.number(initiative) if equals else None
        seated = {seat.who for seat in fight_of(context).order}
        if len(seated | chosen.keys()) > MAX_SEATS:
            raise Refused(_("A fight seats at most {limit}."), limit=MAX_SEATS)
        fighters = [*map(context.character, chosen)]
        for fighter in fighters:
            if fighter.retired:
                refuse_retired(context, fighter)
            if dice and chosen[fighter.id] is None:  # refused now, if at all, before any die
                expression = context.parse(dice)
                expression.check(context.variables(expression, fighter))
        context.reserve(f"initiative #{who}" for who, given in chosen.items() if given is None)
        for fighter in fighters:
            initiative_of = chosen[fighter.id]
            if dice and initiative_of is None:
                context.secretly = fighter.hidden
                initiative_of = context.roll(f"initiative #{fighter.id}", dice, fighter).total
            context.step(SEATED, who=fighter.id, initiative=initiative_of or 0)
            context.emit(Seated(NOBODY, fighter.id, initiative_of or 0))


class StartFight(_Seating):
    kind = "fight-start"
    notable = True
    summary = N_("Start a fight. Initiative is rolled unless it is given.")
    example = "fight start party Garde*=9"

    def decide(self, context: Context) -> None:
        if context.table.fight:
            raise Refused(_("A fight is already under way."), _("End it first: campaign fight end"))
        context.step(STARTED)
        context.emit(FightStarted(NOBODY))
        self.seat(context)


class JoinFight(_Seating):
    kind = "fight-join"
    summary = N_("Seat someone in the fight, or move them.")
    example = "fight join Ana=15"

    seats: Annotated[Seats, Field(min_length=1)]

    def decide(self, context: Context) -> None:
        context.step(REORDERED)
        self.seat(context)


class LeaveFight(Action):
    kind = "fight-leave"
    backstage = True
    summary = N_("Take someone out of the order.")
    example = "fight leave Garde2"
    arguments = ("names",)

    names: Annotated[Characters, Field(min_length=1)]

    def decide(self, context: Context) -> None:
        fight = fight_of(context)
        if not any(seat.who in self.names for seat in fight.order):
            raise Refused(_("{name} is not in the fight."), name=context.entity(self.names[0]).name)
        for fighter in distinct(context, self.names):
            context.step(LEFT, who=fighter.id)
            leave_fight(context, fighter.id)


class NextTurn(Action):
    kind = "next"
    outlined = True
    summary = N_("End this turn, and start the following one.")
    example = "next"

    def decide(self, context: Context) -> None:
        if not next_to_play(fight := fight_of(context), context.entity):
            raise Refused(_("Nobody is left to play."), _("End the fight: campaign fight end"))
        while True:
            if fight.place:
                end_turn(context, fight.place.who)
            seat, round = next(iter(fight.coming()), None), fight.round
            if not seat:
                seat, round = fight.seats[0], round + 1
                if round > 1 and (seconds := int(context.setting(ROUND_SECONDS))):
                    context.step(NEW_ROUND)
                    context.pass_time(seconds / 60)
            context.emit(TurnStarted(NOBODY, round, seat.who))
            _start_turn(context, seat)
            fight = fight_of(context)
            if _plays(seat, context.entity) or not next_to_play(fight, context.entity):
                context.step(TURN, round=round, who=seat.who)
                return
            context.step(PASSED_OVER)


def _start_turn(context: Context, seat: Seat) -> None:
    owner = context.character(seat.who)
    is_there = not (seat.left or owner.retired)
    if is_there:
        deal_damage(context, owner)
    count_round(context, owner.id)
    if is_there and not is_dead(owner):
        refill(context, owner, lambda when: when == "turn")
        context.game.turn_starts(context, owner)


class EndFight(Action):
    kind = "fight-end"
    notable = outlined = True
    summary = N_("End the fight.")
    example = "fight end --retire"

    retire: bool = Field(default=False, description=N_("Also retire its NPCs who cannot act."))

    def decide(self, context: Context) -> None:
        fight = fight_of(context)
        context.step(ENDED, round=fight.round)
        context.emit(FightEnded(NOBODY))
        stop_counting(context, context.effects())
        for character in context.in_play():
            if isinstance(character, Character):
                refill(context, character, lambda when: when == "fight")
                fallen = character.npc and not CONDITIONS[character.condition].can_act
                if self.retire and fallen and fight.seat_of(character.id):
                    set_retired(context, character, retired=True)
