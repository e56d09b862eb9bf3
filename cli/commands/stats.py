"""stats."""

from collections.abc import Iterator
from typing import Any

from cli.command import command
from cli.commands.options import Session, Who, maybe_number, someone
from cli.desk import Desk
from cli.show.charts import histogram
from cli.text import Hanging, Line, Styled, padded, widest
from ledger.dice.terms import die_name
from ledger.language import N_, _, ngettext
from ledger.terms import term
from projections import fairness
from projections.chi_square import MOST_FACES_LISTED, VERDICTS
from projections.sessions import span_of
from projections.wording import decimal


@command(N_("Measure luck and fairness, die by die."), "stats --session 1")
def stats(desk: Desk, who: Who = "", session: Session = "") -> None:
    story, roller = desk.campaign.story(), someone(desk, who)
    with desk.errors.progress(_("Counting")) as progress:
        span = span_of(story, maybe_number(session))
        found = fairness.stats(desk.viewer, story, span, roller, progress).as_json()
    desk.reply(lambda: found, _lines(found, desk.out.width), long=True)


def _lines(found: dict[str, Any], width: int) -> Iterator[Line]:
    if not found["dice"]:
        yield [_("No dice have been rolled here.")]
        return
    yield [" · ".join(f"{term(source)} {count}" for source, count in found["sources"].items())]
    for die in found["dice"]:
        yield from ([], *_die_lines(die, width))
    rollers = sorted(
        found["rollers"], key=lambda each: (each["luck"] is None, -(each["luck"] or 0))
    )
    yield from _groups(_("By roller"), {each["name"] or _("not named"): each for each in rollers})
    if found["luckiest"]:
        yield [_("Luckiest: {luckiest}. Unluckiest: {unluckiest}.").format_map(found)]
    yield from _groups(_("By session"), {str(each["session"]): each for each in found["sessions"]})
    text = _(
        "Luck is in standard deviations from fair dice. Of many rollers, some always look lucky; "
        "“unusual” allows for that."
    )
    yield from ([], [Styled(text, "quiet")])


def _die_lines(die: dict[str, Any], width: int) -> Iterator[Line]:
    facts = [ngettext("{n} roll", "{n} rolls", die["rolls"]).format(n=die["rolls"])]
    if die["undone"]:
        facts.append(
            ngettext("{n} of them undone", "{n} of them undone", die["undone"]).format(
                n=die["undone"]
            )
        )
    means = {key: decimal(f"{die[key]:.2f}") for key in ("mean", "expected")}
    facts.append(_("mean {mean}, expected {expected}").format_map(means))
    yield [Styled(die_name(die["sides"]), "strong"), "  ", " · ".join(facts)]
    if die["sides"] <= MOST_FACES_LISTED:
        yield from histogram(die["counts"], width)
    test = (
        ""
        if die["verdict"] == "too-few"
        else decimal(f"χ² = {die['chi_square']:.2f} · p = {die['p_value']:.3g} · ")
    )
    yield [
        "  ",
        test,
        Styled(_(VERDICTS[die["verdict"]]), "good" if die["verdict"] == "fair" else "wary"),
    ]


def _groups(title: str, groups: dict[str, dict[str, Any]]) -> Iterator[Line]:
    yield from ([], [Styled(title, "strong")])
    names = widest([*groups])
    for name, group in groups.items():
        remarks = [_("too few rolls to tell")]
        if group["luck"] is not None:
            remarks = [_("luck {luck}").format(luck=decimal(f"{group['luck']:+.2f}"))]
        remarks += [_("unusual")] if group["unusual"] else []
        uneven = [die_name(die["sides"]) for die in group["dice"] if die["verdict"] == "uneven"]
        remarks += [_("uneven {dice}").format(dice=", ".join(uneven))] if uneven else []
        yield ["  ", padded(name, names), f" {group['rolls']:>7}  ", Hanging(" · ".join(remarks))]
