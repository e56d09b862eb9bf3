"""The dice histograms on the page."""

from ledger.corrections.story import Story
from ledger.dice.terms import die_name
from ledger.language import _
from projections import luck_words as words
from projections.fairness import stats
from projections.page import Shown
from projections.viewer import Viewer


def dice_shown(viewer: Viewer, story: Story, span: range) -> Shown:
    tallies = stats(viewer, story, span, None)
    tallies.sessions.clear()  # the page shows none, and a long campaign has thousands
    found = tallies.as_json()
    rollers = sorted(found["rollers"], key=lambda each: -each["rolls"])
    return {"dice": [*map(_die, found["dice"])], "rollers": [*map(_roller, rollers)]}


def _die(die: Shown) -> Shown:
    return {
        "name": die_name(die["sides"]),
        "facts": " · ".join(words.die_facts(die) + words.test_figures(die)),
        "verdict": words.verdict(die),
        "uneven": die["verdict"] == "uneven",
        "bars": [(faces[0], rolls, fair) for faces, rolls, fair in words.bars(die)],
    }


def _roller(roller: Shown) -> tuple[str, str]:
    remarks = [words.count(roller), *words.luck_remarks(roller)]
    return roller["name"] or _("not named"), " · ".join(remarks)
