"""log and replay."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, groupby
from operator import itemgetter
from typing import Annotated

from cli.commands.options import Session, Who, maybe_number, someone
from cli.invocation import Invocation, Place
from cli.parsing.command import argument, command, flag, option
from cli.terminal import rows
from cli.terminal.text import Layout, Line, Styled
from ledger.actions.corrections import CORRECTIONS
from ledger.app.timeline import Applied
from ledger.corrections.history import History
from ledger.corrections.summaries import kind_words
from ledger.errors import Refused
from ledger.i18n import N_, _
from ledger.parallel import T
from ledger.rules.parsing import one_of
from projections import timeline
from projections.parts import Reader, even_parts, read_in_parts
from projections.rows import Row, brief_row, row_of
from projections.sessions import last_played, session_numbered, span_of
from projections.undo import what_next
from projections.viewer import Viewer


@command(
    N_("List the entries as they were typed, with undone ones struck through."), "log --last 20"
)
def log(
    call: Invocation,
    session: Session = "",
    who: Who = "",
    kind: Annotated[str, option(N_("KIND"), N_("Only this kind of entry, such as hit."))] = "",
    grep: Annotated[str, option(N_("TEXT"), N_("Only entries that say this."))] = "",
    last: Annotated[str, option("N", N_("Only the last so many."))] = "",
) -> None:
    viewer, history = call.viewer, call.campaign.story()
    if kind:
        verbs = (
            *call.campaign.game.verbs,
            *CORRECTIONS,
            "init",
            "import",
            "imported-roll",
            "reseed",
        )
        kinds = dict.fromkeys(word for verb in verbs for word in kind_words(verb))
        kind = one_of(*kinds)(kind.replace(" ", "-").replace("armor", "armour"))
    wanted = timeline.Filter(someone(call, who), kind, grep)
    span = span_of(history, maybe_number(session))
    search = partial(timeline.search, wanted=wanted, most=maybe_number(last))

    def found(read: Reader[T]) -> Iterable[T]:
        if last or wanted != timeline.Filter():
            return read(viewer, history, span)
        return read_in_parts(read, viewer, history, even_parts(span))

    if call.json:
        entries = found(partial(_as_json, search))
        call.out.write_json({"next": what_next(history)._asdict()}, entries=entries)
    else:
        layout = call.out.layout
        call.out.page_texts(_log_texts(history, layout, found(partial(_in_brief, search, layout))))


def _as_json(
    search: Reader[Applied], viewer: Viewer, history: History, span: range
) -> Iterator[object]:
    return (row_of(viewer, each).as_json() for each in search(viewer, history, span))


def _in_brief(
    search: Reader[Applied], layout: Layout, viewer: Viewer, history: History, span: range
) -> Iterator[tuple[int, str]]:
    """Each entry's session, and its lines."""
    for applied in search(viewer, history, span):
        yield applied.entry.session, "".join(layout.texts(rows.brief(brief_row(viewer, applied))))


def _log_texts(history: History, layout: Layout, found: Iterable[tuple[int, str]]) -> Iterator[str]:
    session = 0
    for session, entries in groupby(found, itemgetter(0)):
        yield from layout.texts([_ruled(session_numbered(history, session).heading())])
        yield from (text for _session, text in entries)
    yield from layout.texts(_hints(history) if session else [[_("No entry matches.")]])


def _hints(history: History) -> list[Line]:
    undo, redo = what_next(history)
    hints = [_("undo takes back #{entry}").format(entry=undo)] if undo else []
    hints += [_("redo brings back #{entry}").format(entry=redo)] if redo else []
    return [_ruled(" · ".join(hints))] if hints else []


def _ruled(text: str) -> Line:
    return [Styled(f"── {text}", "quiet")]


@command(N_("Play a session back, entry by entry, as corrected."), "replay 1 --as-played")
def replay(
    call: Invocation,
    session: Annotated[str, argument(N_("SESSION"))] = "",
    as_played: Annotated[
        bool, flag("--as-played", N_("Keep the mistakes and their corrections."))
    ] = False,
    step: Annotated[bool, flag("--step", N_("Go forward and back with the arrow keys."))] = False,
    speed: Annotated[str, option("X", N_("Show this many entries a second."))] = "",
) -> None:
    history, pause = call.campaign.story(), _pause(speed)
    played = session_numbered(
        history, maybe_number(session) if session or as_played else last_played(history)
    )
    reading, first, last = call.viewer.timeline(history), played.entries[0], played.entries[-1]
    entries = (reading.played if as_played else reading.corrected)(first, last)
    found = (row_of(call.viewer, each) for each in entries)
    heading: Line = [Styled(played.heading(), "strong")]
    if call.json:
        fields = {"session": played.number, "title": played.title}
        call.out.write_json(fields, entries=map(Row.as_json, found))
    elif step and call.out.terminal and sys.stdin.isatty():
        from cli.terminal.stepping import step_through

        step_through(call, heading, found)
    elif pause and call.place >= Place.SHELL:
        call.out.write([heading])
        for row in found:
            call.out.write(rows.full(row))
            call.out.stream.flush()
            if call.out.stream.closed:
                return
            time.sleep(pause)
    else:
        call.out.page(chain([heading], chain.from_iterable(map(rows.full, found))))


def _pause(speed: str) -> float:
    with suppress(ValueError):
        if not speed or float(speed.replace(",", ".")) >= 0.01:
            return 1 / float(speed.replace(",", ".")) if speed else 0
    raise Refused(_("--speed takes a number of entries a second, such as 2 or 0.5."))
