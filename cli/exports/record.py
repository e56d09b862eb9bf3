"""JSON Lines: the record itself."""

from collections.abc import Iterator

from ledger.corrections.story import Story
from projections.jsonl import export_lines
from projections.viewer import Viewer


def export(viewer: Viewer, story: Story, span: range) -> Iterator[str]:
    return export_lines(story, span, viewer.players)
