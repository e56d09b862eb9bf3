"""stats."""

from collections.abc import Iterator
from typing import Any

from cli.command import command
from cli.commands.options import Session, Who, maybe_number, someone
from cli.desk import Desk
from cli.show.charts import histogram
from cli.text import Hanging, Line, Styled, padded, widest
from ledger.dice.terms import die_name
from ledger.language import N_, _
from ledger.terms import term
from projections import fairness
from projections import luck_words as words
from projections.sessions import span_of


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


def _die_lines(die: words.Found, width: int) -> Iterator[Line]:
    yield [Styled(die_name(die["sides"]), "strong"), "  ", " · ".join(words.die_facts(die))]
    if bars := words.bars(die):
        yield from histogram(bars, width)
    verdict = Styled(words.verdict(die), "good" if die["verdict"] == "fair" else "wary")
    yield ["  ", *(f"{each} · " for each in words.test_figures(die)), verdict]


def _groups(title: str, groups: dict[str, words.Found]) -> Iterator[Line]:
    yield from ([], [Styled(title, "strong")])
    names = widest([*groups])
    for name, group in groups.items():
        remarks = " · ".join(words.luck_remarks(group))
        yield ["  ", padded(name, names), f" {group['rolls']:>7}  ", Hanging(remarks)]
