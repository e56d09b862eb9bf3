"""The dice histograms on the page."""

from ledger.corrections.story import Story
from ledger.dice.terms import die_name
from ledger.language import _, ngettext
from projections.chi_square import MOST_FACES_LISTED, VERDICTS, bar_groups
from projections.fairness import stats
from projections.page import Shown
from projections.viewer import Viewer
from projections.wording import decimal


def dice_shown(viewer: Viewer, story: Story, span: range) -> Shown:
    tallies = stats(viewer, story, span, None)
    tallies.sessions.clear()  # the page shows none, and a long campaign has thousands
    found = tallies.as_json()
    rollers = sorted(found["rollers"], key=lambda each: -each["rolls"])
    return {"dice": [*map(_die, found["dice"])], "rollers": [*map(_roller, rollers)]}


def _count(rolls: int) -> str:
    return ngettext("{n} roll", "{n} rolls", rolls).format(n=rolls)


def _die(die: Shown) -> Shown:
    means = {key: decimal(f"{die[key]:.2f}") for key in ("mean", "expected")}
    facts = [_count(die["rolls"]), _("mean {mean}, expected {expected}").format_map(means)]
    if die["verdict"] != "too-few":
        facts.append(decimal(f"χ² = {die['chi_square']:.2f} · p = {die['p_value']:.3g}"))
    return {
        "name": die_name(die["sides"]),
        "facts": " · ".join(facts),
        "verdict": _(VERDICTS[die["verdict"]]),
        "uneven": die["verdict"] == "uneven",
        "bars": _bars(die["counts"], die["rolls"]) if die["sides"] <= MOST_FACES_LISTED else [],
    }


def _bars(counts: dict[str, int], rolls: int) -> list[tuple[str, int, float]]:
    """Each bar's first face, its count, and the count that a fair die would give."""
    return [
        (group[0], sum(counts[face] for face in group), rolls * len(group) / len(counts))
        for group in bar_groups(list(counts))
    ]


def _roller(roller: Shown) -> tuple[str, str]:
    luck = _("too few rolls to tell")
    if roller["luck"] is not None:
        luck = _("luck {luck}").format(luck=decimal(f"{roller['luck']:+.2f}"))
    remarks = [_count(roller["rolls"]), luck, *([_("unusual")] if roller["unusual"] else [])]
    return roller["name"] or _("not named"), " · ".join(remarks)
