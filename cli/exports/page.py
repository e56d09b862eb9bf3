"""HTML: one file that replays the campaign offline. It is written a block of data at a time."""

from collections.abc import Iterator

from cli.web.document import Document, data_block
from ledger.corrections.story import Story
from projections.page import reel
from projections.page.cases import case_shown
from projections.page.dice import dice_shown
from projections.sessions import Session, session_numbered
from projections.viewer import Viewer

MOST_UNPACKED = 5_000  # entries; the blocks of a longer export are compressed
MOST_AUDITED = 20_000  # the latest entries, whose case files it holds: each takes milliseconds


def export(viewer: Viewer, story: Story, span: range) -> Iterator[str]:
    packed = len(span) > MOST_UNPACKED
    blocks = (data_block(name, data, packed) for name, data in _blocks(viewer, story, span))
    role = "table" if viewer.players else "gm"
    return Document("exported").render(viewer.campaign.world.title, {"role": role}, blocks)


def _blocks(viewer: Viewer, story: Story, span: range) -> Iterator[tuple[str, object]]:
    first, last = (story.store.journal.header(number).session for number in (span[0], span[-1]))
    yield "outline", reel.outline(viewer, story) | {"sessions": [first, last]}
    listed = []
    for number in range(first, last + 1):
        session = session_numbered(story, number)
        listed.append(reel.session_shown(session))
        yield from _reels(viewer, story, session, span[-MOST_AUDITED:])
        yield f"dice-{number}", dice_shown(viewer, story, session.entries)
    yield "sessions", listed
    if first != last:
        yield "dice-all", dice_shown(viewer, story, span)


def _reels(
    viewer: Viewer, story: Story, session: Session, audited: range
) -> Iterator[tuple[str, object]]:
    for span in reel.stretches(session):
        versions = {"played": reel.reel(viewer, story, span)}
        if reel.was_corrected(story, span):
            versions["corrected"] = reel.reel(viewer, story, span, corrected=True)
        yield from ((f"{name}-{span[-1]}", data) for name, data in versions.items())
        if span[-1] in audited:
            steps = (step for version in versions.values() for step in version["steps"])
            rolled = sorted({step["entry"] for step in steps if "rolls" in step})
            yield f"cases-{span[-1]}", {each: case_shown(viewer, story, each) for each in rolled}
