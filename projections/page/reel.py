"""A reel: a stretch of the timeline to scrub through. The cast as it opens, then each step."""

from collections.abc import Iterator

from ledger.character import Character
from ledger.corrections.story import Story
from ledger.edit import Edit
from ledger.language import _
from projections.page import Shown
from projections.page.cards import card_in_play, card_shown, cast_shown
from projections.page.steps import row_shown
from projections.sessions import Session, current_session
from projections.timeline import as_corrected, as_played
from projections.viewer import Viewer

REEL_ENTRIES = 120


def outline(viewer: Viewer, story: Story) -> Shown:
    campaign = viewer.campaign
    return {
        "title": campaign.world.title,
        "game": _(campaign.game.title),
        "last": story.as_of,
        "sessions": [1, current_session(story)],
    }


def session_shown(session: Session) -> Shown:
    first, last = session.entries[0], session.entries[-1]
    return {"number": session.number, "heading": session.heading(), "first": first, "last": last}


def stretch_ending(session: Session, last: int | None = None) -> range:
    """Counted back from the end, so that the latest costs the same however long the session."""
    entries = session.entries
    last = entries[-1] if last is None else max(entries[0], min(last, entries[-1]))
    return range(max(entries[0], last - REEL_ENTRIES + 1), last + 1)


def stretches(session: Session) -> Iterator[range]:
    return (stretch_ending(session, last) for last in reversed(session.entries[::-REEL_ENTRIES]))


def was_corrected(story: Story, span: range) -> bool:
    """Whether it can read otherwise as corrected than as played."""
    reach = story.store.indexes.furthest_reach(span[0], story.as_of)
    return reach is not None and reach <= span[-1]


def reel(viewer: Viewer, story: Story, span: range, corrected: bool = False) -> Shown:
    first, last = span[0], span[-1]
    cast = cast_shown(viewer, (story.world_at if corrected else story.played_at)(first - 1))
    opening, steps = dict(cast), []
    for moment in (as_corrected if corrected else as_played)(story, first, last):
        steps.append(row_shown(moment.row(viewer)) | {"cast": _moved(viewer, cast, moment.edit)})
    return {"first": first, "last": last, "size": REEL_ENTRIES, "cast": opening, "steps": steps}


def _moved(viewer: Viewer, cast: dict[int, Shown], edit: Edit) -> dict[int, Shown | None]:
    """Bring `cast` up to date, and return what moved. A change that is not seen leaves no trace."""
    touched = [edit.world.get(who) for who in edit.before]
    worn = [each.armour for each in touched if isinstance(each, Character) and each.armour]
    moved: dict[int, Shown | None] = {}
    for who in sorted({*edit.before, *worn}):  # an armour's card names its wearer
        old = cast.pop(who, {})
        if card := card_in_play(viewer, edit.world, who):
            cast[who] = new = card_shown(viewer, card)
            if new != old:
                moved[who] = {key: new[key] for key in new if not old or new[key] != old[key]}
        elif old:
            moved[who] = None
    return moved
