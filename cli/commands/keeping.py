"""backup, salvage and rebuild."""

from pathlib import Path
from typing import Annotated

from cli.command import argument, command
from cli.desk import Desk, Place
from cli.text import Styled
from ledger import upkeep
from ledger.errors import Refused
from ledger.language import N_, _, ngettext
from ledger.store import is_url
from projections import copies

Destination = Annotated[str, argument(N_("PATH|URL"))]


def _report(desk: Desk, entries: int, text: str) -> None:
    desk.reply(lambda: {"entries": entries}, [[text.format(n=entries)]])


@command(N_("Make a whole, verified copy, on SQLite or PostgreSQL."), "backup copy.db", Place.SHELL)
def backup(desk: Desk, destination: Destination) -> None:
    with desk.errors.progress(_("Copying")) as progress:
        entries = copies.back_up(desk.campaign.store, destination, progress)
    _report(
        desk,
        entries,
        ngettext("Copied and verified {n} entry.", "Copied and verified {n} entries.", entries),
    )


@command(
    N_("Save what still verifies of a damaged file to a new one."),
    "salvage saved.db",
    Place.PROCESS,
)
def salvage(desk: Desk, destination: Destination) -> None:
    if is_url(desk.location) or not Path(desk.location).is_file():
        raise Refused(_("Only a campaign file can be salvaged."), _("Name it with --file."))
    with desk.errors.progress(_("Copying")) as progress:
        entries = copies.salvage(Path(desk.location), destination, progress)
    _report(desk, entries, _("Saved entries #1 to #{n}. The copy commits to new dice seeds."))


@command(
    N_("Throw away the derived data, and make it again from the entries."), "rebuild", Place.SHELL
)
def rebuild(desk: Desk) -> None:
    with desk.errors.progress(_("Rebuilding")) as progress:
        entries = upkeep.rebuild(desk.campaign.store, progress)
    desk.campaign.scribe.forget()
    _report(
        desk, entries, ngettext("Rebuilt from {n} entry.", "Rebuilt from {n} entries.", entries)
    )


def after_session(desk: Desk) -> None:
    """The session has ended whether or not its backup can be made."""
    desk.session_ended = False
    desk.out.stream.flush()
    try:
        copies.keep_rotating_backup(desk.campaign.store)
    except (Refused, OSError) as error:
        text = _("The session has ended, but its backup failed: {cause}")
        desk.errors.write([[Styled(text.format(cause=error), "wary")]])
