"""What a command works with: the campaign, and somewhere to reply."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from enum import IntEnum
from typing import Any

from cli.terminal.output import Output
from cli.terminal.text import Line
from ledger import Campaign
from ledger.errors import StoreError
from ledger.locations import without_passwords
from ledger.rules.game import Game
from projections.viewer import Viewer


class Place(IntEnum):
    """Where a command is typed. One that works in a place works in all those after it."""

    WEB = 0
    SCRIPT = 1
    SHELL = 2
    PROCESS = 3


class Invocation:
    """The context of a command. The campaign is opened on first use."""

    def __init__(
        self, location: str, out: Output, errors: Output, place: Place = Place.PROCESS
    ) -> None:
        self.location, self.out, self.errors, self.place = location, out, errors, place
        self.json = False
        self._campaign: Campaign | None = None

    @property
    def campaign(self) -> Campaign:
        if not self._campaign:
            self._campaign = Campaign.open(self.location)
            self._campaign.reads_files = self.place > Place.WEB
        return self._campaign

    @property
    def is_open(self) -> bool:
        return self._campaign is not None

    @property
    def viewer(self) -> Viewer:
        is_shared = self.place >= Place.SHELL  # a script's entries are not committed yet
        return Viewer(self.campaign, location=self.location if is_shared else "")

    def game_if_any(self) -> Game | None:
        with suppress(StoreError):
            return self.campaign.game
        return None

    def reply(
        self,
        as_json: Callable[[], Mapping[str, Any]],
        lines: Iterable[Line],
        *,
        long: bool = False,
    ) -> None:
        """Print the JSON if --json was given, else the lines; `long` ones may be paged."""
        if self.json:
            self.out.write_json(as_json())
        elif long:
            self.out.page(lines)
        else:
            self.out.write(lines)

    def warn(self, text: str) -> None:
        """Say something at once, beside the reply of a command that keeps running."""
        self.errors.write([[without_passwords(text)]])
        self.errors.stream.flush()

    def close(self) -> None:
        if self._campaign:
            self._campaign.close()
            self._campaign = None
