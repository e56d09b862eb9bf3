"""Parameters that several commands share."""

from typing import Annotated

from cli.command import argument, option
from cli.desk import Desk
from ledger import typed
from ledger.being import Being
from ledger.language import N_
from ledger.lookup import UnknownName, identify
from ledger.store.indexes import IMPORT

Entry = Annotated[str, argument(N_("ENTRY"))]
Name = Annotated[str, argument(N_("NAME"))]
Words = Annotated[list[str], argument(N_("COMMAND"))]
Session = Annotated[str, option(N_("SESSION"), N_("Only this session."))]
Who = Annotated[str, option(N_("NAME"), N_("Only this character, armour or imported roller."))]
Receipts = Annotated[
    list[str] | None, option(N_("RECEIPT"), N_("A player's receipt; repeat it for several."))
]


def maybe_number(text: str) -> int | None:
    return typed.natural(text) if text else None


def someone(desk: Desk, name: str) -> int | str | None:
    """An identity; or the name as typed, where it may be that of an imported roller."""
    if not name:
        return None
    campaign = desk.campaign
    try:
        return identify(name, Being, campaign.world)
    except UnknownName:
        if campaign.store.indexes.landmark_after(IMPORT, 1):
            return name
        raise
