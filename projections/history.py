"""One character's or armour's story, as corrected."""

from collections.abc import Iterator
from typing import NamedTuple

from ledger.actions.sheets import entry_that_added
from ledger.being import Marked
from ledger.corrections.plan import place_of
from ledger.corrections.story import Story
from ledger.game import Gauge
from projections.timeline import Moment, as_corrected, mentioning
from projections.viewer import Viewer


class Chapter(NamedTuple):
    moment: Moment
    gauge: Gauge  # once it has happened


def history(viewer: Viewer, story: Story, who: int) -> Iterator[Chapter]:
    arrival = place_of(story, entry_that_added(who))
    for moment in as_corrected(story, arrival, story.as_of, mentioning(who)):
        outcome, being = moment.outcome, moment.edit.world.get(who)
        concerned = who in outcome.action.named() or any(
            values.get("who") == who for _rule, values in outcome.steps
        )
        noticed = any(
            event.who == who and not isinstance(event, Marked) for event in outcome.events
        )
        if being and (concerned or noticed):
            yield Chapter(moment, viewer.campaign.game.gauge(being))
