"""HTML: one file that replays the campaign offline. It is written a block of data at a time."""

from collections.abc import Iterator
from functools import partial

from cli.web.document import Document, data_block
from ledger.corrections.history import History
from projections.page.replay import replay_blocks
from projections.viewer import Viewer

MOST_UNPACKED = 5_000  # entries; the blocks of a longer export are compressed


def export(viewer: Viewer, history: History, span: range) -> Iterator[str]:
    written = partial(data_block, packed=len(span) > MOST_UNPACKED)
    blocks = replay_blocks(viewer, history, span, written)
    role = "table" if viewer.players else "gm"
    return Document("exported").render(viewer.campaign.world.title, {"role": role}, blocks)
