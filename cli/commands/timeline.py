"""log and replay."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import Annotated

from cli.command import argument, command, flag, option
from cli.commands.options import Session, Who, maybe_number, someone
from cli.desk import Desk, Place
from cli.show import rows
from cli.text import Line, Styled
from ledger.actions.corrections import CORRECTED
from ledger.corrections.story import Story
from ledger.errors import Refused
from ledger.language import N_, _
from ledger.typed import one_of
from projections import timeline
from projections.rows import Row
from projections.sessions import last_played, session_numbered, span_of
from projections.undo import what_next


@command(
    N_("List the entries as they were typed, with undone ones struck through."), "log --last 20"
)
def log(
    desk: Desk,
    session: Session = "",
    who: Who = "",
    kind: Annotated[str, option(N_("KIND"), N_("Only this kind of entry, such as hit."))] = "",
    grep: Annotated[str, option(N_("TEXT"), N_("Only entries that say this."))] = "",
    last: Annotated[str, option("N", N_("Only the last so many."))] = "",
) -> None:
    story = desk.campaign.story()
    if kind:
        verbs = (*desk.campaign.game.verbs, *CORRECTED, "init", "import", "imported-roll", "reseed")
        kinds = dict.fromkeys(word for verb in verbs for word in timeline.kind_words(verb))
        kind = one_of(*kinds)(kind.replace(" ", "-").replace("armor", "armour"))
    wanted = timeline.Filter(someone(desk, who), kind, grep)
    span = span_of(story, maybe_number(session))
    found = timeline.log(desk.viewer, story, span, wanted, maybe_number(last))
    if desk.json:
        desk.out.write_json({"next": what_next(story)._asdict()}, entries=map(Row.as_json, found))
    else:
        desk.out.page(_log_lines(story, found))


def _log_lines(story: Story, found: Iterable[Row]) -> Iterator[Line]:
    session = 0
    for row in found:
        if row.session != session:
            session = row.session
            yield [Styled(f"── {session_numbered(story, session).heading()}", "quiet")]
        yield from rows.brief(row)
    if not session:
        yield [_("No entry matches.")]
        return
    undo, redo = what_next(story)
    hints = [_("undo takes back #{entry}").format(entry=undo)] if undo else []
    hints += [_("redo brings back #{entry}").format(entry=redo)] if redo else []
    if hints:
        yield [Styled("── " + " · ".join(hints), "quiet")]


@command(N_("Play a session back, entry by entry, as corrected."), "replay 1 --as-played")
def replay(
    desk: Desk,
    session: Annotated[str, argument(N_("SESSION"))] = "",
    as_played: Annotated[
        bool, flag("--as-played", N_("Keep the mistakes and their corrections."))
    ] = False,
    step: Annotated[bool, flag("--step", N_("Go forward and back with the arrow keys."))] = False,
    speed: Annotated[str, option("X", N_("Show this many entries a second."))] = "",
) -> None:
    story, pause = desk.campaign.story(), _pause(speed)
    played = session_numbered(
        story, maybe_number(session) if session or as_played else last_played(story)
    )
    moments = timeline.as_played if as_played else timeline.as_corrected
    found = (
        each.row(desk.viewer) for each in moments(story, played.entries[0], played.entries[-1])
    )
    heading: Line = [Styled(played.heading(), "strong")]
    if desk.json:
        fields = {"session": played.number, "title": played.title}
        desk.out.write_json(fields, entries=map(Row.as_json, found))
    elif step and desk.out.terminal and sys.stdin.isatty():
        from cli.stepping import step_through

        step_through(desk, heading, moments(story, played.entries[0], played.entries[-1]))
    elif pause and desk.place >= Place.SHELL:
        desk.out.write([heading])
        for row in found:
            desk.out.write(rows.full(row))
            desk.out.stream.flush()
            time.sleep(pause)
    else:
        desk.out.page(chain([heading], chain.from_iterable(map(rows.full, found))))


def _pause(speed: str) -> float:
    with suppress(ValueError):
        if not speed or float(speed.replace(",", ".")) >= 0.01:
            return 1 / float(speed.replace(",", ".")) if speed else 0
    raise Refused(_("--speed takes a number of entries a second, such as 2 or 0.5."))
