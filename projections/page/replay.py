"""All that a page would ask a server for, as named blocks of data, for a file that works offline.

Each stretch is read once as played, and once more if a correction reaches it. The timeline, the
case files and the charts all come from that reading. A row is held once, as played: elsewhere its
entry's number stands for it.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import starmap

from ledger.corrections.history import History
from ledger.corrections.read_ahead import ReadAhead
from ledger.parallel import T
from ledger.visibility.public import SecretAction
from projections.audit import Auditor
from projections.fairness import Stats, stats
from projections.page import Shown
from projections.page.course import Course
from projections.page.dialogs import MOST_FOUND, case_shown, dice_shown
from projections.page.rows import row_shown
from projections.page.sessions import latest_session, outline, session_on_page, session_shown
from projections.page.stretches import STRETCH_ENTRIES, Step, Stretch, stretches, was_corrected
from projections.parts import read_in_parts, session_parts
from projections.rows import Row, row_of
from projections.sessions import Session, sessions_in
from projections.viewer import Viewer

Block = tuple[str, object]


def replay_blocks(
    viewer: Viewer, history: History, span: range, written: Callable[[str, object], T]
) -> Iterator[T]:
    """Each block as it is `written` from its name and its data, perhaps by another process."""
    sessions = _sessions(viewer, history, span)
    numbers = [sessions[0].number, sessions[-1].number]
    sizes = {"size": STRETCH_ENTRIES, "mostFound": MOST_FOUND}
    yield written("outline", outline(viewer, history) | {"sessions": numbers} | sizes)
    yield written("sessions", [*map(session_shown, sessions)])
    read = partial(_part_blocks, written, span)
    yield from read_in_parts(read, viewer, history, session_parts(sessions))
    yield from starmap(written, _dice_blocks(viewer, history, sessions))


def _sessions(viewer: Viewer, history: History, span: range) -> list[Session]:
    sessions = [*sessions_in(history, span)]
    if len(sessions) > 1 and sessions[-1].number > latest_session(viewer, history):
        sessions[-2:] = [session_on_page(viewer, history)]
    return sessions


def _part_blocks(
    written: Callable[[str, object], T], held: range, viewer: Viewer, history: History, part: range
) -> Iterator[T]:
    auditor = Auditor(viewer, ReadAhead(history))
    for session in _sessions(viewer, history, part):
        yield from starmap(written, _session_blocks(auditor, session, held))


def _dice_blocks(viewer: Viewer, history: History, sessions: list[Session]) -> Iterator[Block]:
    whole = Stats()
    for session in sessions:
        found = stats(viewer, history, session.entries, None)
        yield f"dice-{session.number}", dice_shown(found)
        whole.everyone.include(found.everyone)
        for name, tally in found.rollers.items():
            whole.rollers[name].include(tally)
    if len(sessions) > 1:
        yield "dice-all", dice_shown(whole)


def _session_blocks(auditor: Auditor, session: Session, held: range) -> Iterator[Block]:
    """A corrected block is left out where it is the same: else it would give secrets away."""
    courses: list[Course] = []
    for span in stretches(session):
        played, corrected = versions = _versions(auditor.viewer, auditor.history, span)
        yield f"played-{span[-1]}", played.shown()
        if corrected.shown() != played.shown():
            steps = [_unless_played(step, played) for step in corrected.steps.values()]
            yield f"corrected-{span[-1]}", corrected.shown() | {"steps": steps}
        yield f"cases-{span[-1]}", dict(_cases(auditor, played, corrected, held))
        courses = courses or [
            Course(auditor.viewer, span[0], each.opening.world) for each in versions
        ]
        for course, version in zip(courses, versions, strict=True):
            for step in version.steps.values():
                course.follow(step.place, step.row.applied.change_set)
    as_played, as_corrected = (course.shown() for course in courses)
    yield f"played-course-{session.number}", as_played
    if as_corrected != as_played:
        yield f"corrected-course-{session.number}", as_corrected


def _versions(viewer: Viewer, history: History, span: range) -> tuple[Stretch, Stretch]:
    """As played, and as corrected."""
    played = Stretch(viewer, history, span)
    secrets = viewer.players and any(step.row.secret for step in played.steps.values())
    if secrets or was_corrected(history, span):
        return played, Stretch(viewer, history, span, corrected=True, like=played)
    return played, played


def _unless_played(step: Step, played: Stretch) -> Shown | int:
    first = played.steps.get(step.row.entry)
    return step.row.entry if first and first.shown == step.shown else step.shown


def _cases(
    auditor: Auditor, played: Stretch, corrected: Stretch, held: range
) -> Iterator[tuple[int, Shown]]:
    """That of each entry with a roll, in either version."""
    steps = (*played.steps.values(), *corrected.steps.values())
    for number in sorted({step.row.entry for step in steps if "rolls" in step.shown}):
        if first := played.steps.get(number):
            row = _explained(auditor.viewer, first, corrected.steps.get(number))
            is_held = row is first.row or row_shown(row) == row_shown(first.row)
            case = auditor.case_file(first.row.applied, row)
            yield number, case_shown(case, held, is_held=is_held)
        else:  # inserted here by a later entry
            yield number, case_shown(auditor.look_up(number), held)


def _explained(viewer: Viewer, first: Step, standing: Step | None) -> Row:
    """The row of `explained_version`, from steps that are already read."""
    if not standing or standing is first or first.row.applied.correction:
        return first.row
    if isinstance(standing.row.applied.outcome.action, SecretAction):
        return first.row
    return row_of(viewer, standing.row.applied._replace(fate=first.row.fate))
