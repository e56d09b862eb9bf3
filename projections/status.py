"""Everyone's state at one moment."""

from typing import Any, NamedTuple

from ledger.armour import Armour
from ledger.being import Being
from ledger.character import Character
from ledger.edit import Edit
from ledger.errors import Refused
from ledger.game import Gauge, Sheet
from ledger.language import _
from ledger.lookup import identify
from ledger.world import World
from projections.viewer import Viewer


class Card(NamedTuple):
    being: Character | Armour  # with its secrets: show the sheet and the gauge
    sheet: Sheet
    gauge: Gauge | None
    pending: tuple[str, ...]


class Status(NamedTuple):
    entry: int
    session: int
    world: World
    cards: list[Card]

    def as_json(self) -> dict[str, Any]:
        return {
            "title": self.world.title,
            "game": self.world.game,
            "entry": self.entry,
            "session": self.session,
            "clock": self.world.clock,
            "characters": [each.sheet for each in self.cards if isinstance(each.being, Character)],
            "armours": [each.sheet for each in self.cards if isinstance(each.being, Armour)],
            "pending": [
                {"name": each.sheet["name"], "kind": kind}
                for each in self.cards
                for kind in each.pending
            ],
        }


def card_of(viewer: Viewer, being: Character | Armour | None, world: World) -> Card | None:
    """None for one that the viewer does not know of."""
    if not being or not (sheet := viewer.sheet(being, Edit(world))):
        return None
    return Card(
        being, sheet, viewer.gauge(being), being.pending if viewer.sees_numbers(being) else ()
    )


def cards_of(viewer: Viewer, world: World) -> list[Card]:
    """Those in play, as far as the viewer knows."""
    cards = [card_of(viewer, being, world) for _who, being in sorted(world.at_hand.items())]
    return [card for card in cards if card and not card.sheet["retired"]]


def status(viewer: Viewer, at: int | None = None, name: str | None = None) -> Status:
    campaign = viewer.campaign
    world = campaign.world if at is None else campaign.world_at(at)
    entry = campaign.scribe.last if at is None else at
    if name is None:
        cards = cards_of(viewer, world)
    else:
        who = identify(name, Being, world, campaign.world)
        if not (card := card_of(viewer, world.get(who), world)):
            raise Refused(_("{name} was not in the campaign at #{entry}."), name=name, entry=entry)
        cards = [card]
    return Status(entry, campaign.store.journal.header(entry).session, world, cards)
