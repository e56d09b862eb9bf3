"""The dice histograms on the page."""

from ledger.corrections.story import Story
from ledger.dice.terms import die_name
from ledger.language import _
from projections import luck_words as words
from projections.fairness import stats
from projections.page import Shown
from projections.tallies import dice_as_json, groups_as_json
from projections.viewer import Viewer


def dice_shown(viewer: Viewer, story: Story, span: range) -> Shown:
    found = stats(viewer, story, span, None)
    rollers = groups_as_json("name", found.rollers, lambda tally: -tally.rolls)
    return {"dice": [*map(_die, dice_as_json(found.everyone))], "rollers": [*map(_roller, rollers)]}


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
