"""The GM's command line on the page."""

from contextlib import nullcontext
from io import StringIO

from pydantic import BaseModel, ConfigDict, Field

from cli.desk import Desk
from cli.dispatch import attempt
from cli.output import Output
from cli.words import split
from ledger.language import _
from projections.page import Shown

MAX_REPLY = 100_000  # characters


class Order(BaseModel):
    model_config = ConfigDict(extra="forbid")
    line: str
    columns: int = Field(default=80, ge=30, le=200)
    previewed_at: int | None = None  # run it only if this is still the last entry


class _Full(Exception):
    pass


class _Screen(StringIO):
    """Stops a `log` of a million entries. A recording command replies once it has committed."""

    def write(self, text: str) -> int:
        if self.tell() > MAX_REPLY:
            raise _Full
        return super().write(text)


def obey(desk: Desk, order: Order) -> Shown:
    campaign, screen = desk.campaign, _Screen()
    desk.out = desk.errors = Output(screen)
    desk.out.width = order.columns
    with campaign.transaction() if order.previewed_at else nullcontext():
        last = campaign.last
        if order.previewed_at not in (None, last):
            return {"status": 1, "text": "", "after": last, "moved": True}
        try:
            status, ending = attempt(desk, split(order.line)), ""
        except _Full:
            status, ending = 0, "\n" + _("The rest is cut. Type it in a terminal to read it all.")
    return {"status": status, "text": screen.getvalue() + ending, "after": last}
