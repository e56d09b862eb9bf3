"""init and demo."""

from typing import Annotated

from cli.command import command, option
from cli.commands.options import Name
from cli.commands.recording import reply
from cli.desk import Desk, Place
from ledger import Campaign
from ledger.action import MAX_NAME
from ledger.errors import Refused
from ledger.games import GAMES
from ledger.language import N_, _
from ledger.store import new_store
from ledger.typed import one_of

Game = Annotated[str, option("|".join(GAMES), N_("The rules that the campaign follows."))]


@command(N_("Start a campaign."), "init Sanctuaire --game saint-seiya", Place.PROCESS)
def init(desk: Desk, name: Name, game: Game) -> None:
    if not 0 < len(name.strip()) <= MAX_NAME:
        raise Refused(_("A campaign's name has 1 to {limit} characters."), limit=MAX_NAME)
    with new_store(desk.location) as store:
        recorded = Campaign(store).start(name, one_of(*GAMES)(game))
    reply(desk, recorded)


@command(N_("Play a sample evening, with a replay, an audit and an undo."), "demo", Place.PROCESS)
def demo(desk: Desk, game: Game = "saint-seiya") -> None:
    from cli.demo import EVENINGS, play

    play(desk, one_of(*EVENINGS)(game))
